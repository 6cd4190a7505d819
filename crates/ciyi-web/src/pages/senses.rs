//! A word's senses in the wordnet.

use ciyi::{Error, Lexicon, Marked, Relation, SenseIndex};
use maud::{Markup, html};

use super::lexicon;
use super::trouble::explain;
use crate::access::Private;
use crate::app::App;
use crate::language::Language;
use crate::view::{View, address};

const NEAREST: usize = 5;

/// More examples than this are folded away.
const EXAMPLES: usize = 2;

pub(super) fn section(app: &App, view: &View, words: &[String], l: Language) -> Markup {
    if !app.rights.allow(Private::Wordnet) {
        return html! {};
    }
    if let Some(choice) = lexicon::choice(app, l) {
        return choice;
    }
    let workspace = app.explorer.workspace();
    let review = match app.explorer.review() {
        Ok(review) => review,
        // With others there, the error says which names would do.
        Err(Error::Missing(_)) if workspace.lexicon_names().is_ok_and(|all| all.is_empty()) => {
            let advice = l.t(
                "To see senses here too, run ",
                "想在这里看到义项，请运行 ",
                "想在這裡看到義項，請執行 ",
            );
            return html! { @if app.rights.is_owner() { p.hint { (advice) (lexicon::command(app, "ciyi fetch cwn")) } } };
        }
        Err(error) => {
            return html! { p.hint { (explain(&error.into(), &app.rights, l)) } };
        }
    };
    let linker = app.explorer.linker_of(review.clone()).ok();
    let lexicon = review.lexicon();
    let can_edit = !app.rights.is_visitor();
    let new_word = if app.rights.allow(Private::Corpus) {
        "/discover"
    } else {
        "/define"
    };
    let mut senses = Vec::new();
    for sense in words.iter().flat_map(|word| lexicon.lookup_senses(word)) {
        if !senses.contains(&sense) {
            senses.push(sense);
        }
    }
    let nearest = linker
        .as_ref()
        .and_then(|linker| linker.nearest_senses(&senses, NEAREST).ok())
        .unwrap_or_default();
    html! {
        section #senses {
            h2 { (l.t("Senses", "义项", "義項")) " " small { (lexicon.label().trim_start_matches("the table ")) } }
            @if let ([word], true) = (words, can_edit) {
                @let (path, label) = match senses.first() {
                    Some(_) => ("/define", l.t("Add a sense", "添加义项", "新增義項")),
                    None => (new_word, l.t("Add this word", "收录这个词", "收錄這個詞")),
                };
                a.tool.add href=(address(path, [("word", word)])) { (label) }
            }
            @if senses.is_empty() { p.hint { (l.t("The wordnet does not have this word.", "词网没有收录这个词。", "詞網沒有收錄這個詞。")) } }
            .senses {
                @for (i, &sense) in senses.iter().enumerate() {
                    (card(lexicon, sense, nearest.get(i).map_or(&[], Vec::as_slice), view, can_edit, l))
                }
            }
        }
    }
}

/// A sentence with its targets highlighted.
pub(super) fn example(sentence: &Marked, view: &View) -> Markup {
    html! { @for (text, marked) in sentence.parts() { @if marked { mark { (view.show(text)) } } @else { (view.show(text)) } } }
}

pub(super) fn card(
    lexicon: &Lexicon,
    index: SenseIndex,
    nearest: &[SenseIndex],
    view: &View,
    can_edit: bool,
    l: Language,
) -> Markup {
    let sense = &lexicon[index];
    let number = lexicon.place_in_entry(index) + 1;
    let link = |other: SenseIndex| {
        let other = &lexicon[other];
        html! { a href={ (view.search(&other.lemma)) "#sense-" (other.id) } title=(view.show(&other.definition)) { (view.show(&other.lemma)) } }
    };
    let examples = |range: &[ciyi::Example]| html! { ul.examples { @for e in range { li { (example(&e.sentence, view)) } } } };
    let (first, more) = sense.examples.split_at(sense.examples.len().min(EXAMPLES));
    html! {
        article.card.sense id={ "sense-" (sense.id) } lang="zh" {
            h3 {
                (view.show(&sense.lemma)) sup { (number) }
                @if let Some(zhuyin) = &sense.zhuyin { span.zhuyin { (zhuyin) } }
                @for tag in &sense.pos { span.tag { (tag) } }
                span.id { (sense.id) }
                @if can_edit {
                    a.edit href=(address("/define", [("sense", &sense.id)])) { (l.t("Edit", "修改", "修改")) }
                    a.edit href=(address("/sense", [("id", &sense.id)])) { (l.t("History", "历史", "歷史")) }
                }
            }
            p.definition { (view.show(&sense.definition)) }
            (examples(first))
            @if !more.is_empty() { details { summary { (l.t("More examples", "更多例句", "更多例句")) } (examples(more)) } }
            dl.relations {
                @for links in lexicon.neighbours(index).chunk_by(|a, b| a.relation == b.relation) {
                    dt { (relation_label(links[0].relation, l)) } dd { @for other in links { (link(other.sense)) } }
                }
                @if !nearest.is_empty() {
                    dt { (l.t("Nearest senses", "最近的义项", "最近的義項")) } dd { @for &other in nearest { (link(other)) } }
                }
            }
        }
    }
}

fn relation_label(relation: Relation, l: Language) -> &'static str {
    match relation {
        Relation::Hypernym => l.t("A kind of", "上位词", "上位詞"),
        Relation::Hyponym => l.t("Kinds", "下位词", "下位詞"),
        Relation::Holonym => l.t("Part of", "整体词", "整體詞"),
        Relation::Meronym => l.t("Parts", "部分词", "部分詞"),
        Relation::Synonym => l.t("Synonyms", "同义词", "同義詞"),
        Relation::NearSynonym => l.t("Near synonyms", "近义词", "近義詞"),
        Relation::Antonym => l.t("Opposites", "反义词", "反義詞"),
        Relation::VarWord => l.t("Variant words", "异体词", "異體詞"),
        Relation::Variant => l.t("Variant spellings", "异体字", "異體字"),
        Relation::Paranym => l.t("Of one set", "类义词", "類義詞"),
    }
}
