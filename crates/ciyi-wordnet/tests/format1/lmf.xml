<LexicalResource>
<Lexicon id="t" label="t" language="zh" email="" license="x" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="紅茶" partOfSpeech="n"/><Sense id="a1" synset="A"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="茶" partOfSpeech="n"/><Sense id="b1" synset="B"/></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="茗" partOfSpeech="x"/><Sense id="b2" synset="B"/></LexicalEntry>
<Synset id="A" ili=""><SynsetRelation relType="hypernym" target="B"/></Synset>
<Synset id="B" ili=""><SynsetRelation relType="hyponym" target="A"/></Synset>
</Lexicon>
</LexicalResource>
