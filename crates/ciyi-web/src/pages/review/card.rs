//! One link, with all that it takes to judge it.

use ciyi::plot::draw_hierarchy;
use ciyi::{
    Card, Change, Lexicon, Linker, Method, Ranking, Reason, Sense, Standing, Verdict, WordClass,
};
use maud::{Markup, html};

use super::Place;
use crate::language::Language;
use crate::pages::senses::example;
use crate::view::View;

/// One for each digit key.
const LISTED: usize = 9;

pub(super) fn key_button(action: &str, key: &str, label: &str) -> Markup {
    html! { button.primary[action == "accept"] name="action" value=(action) data-key=(key) { kbd { (key) } (label) } }
}

/// `pair` is the card's own, or the one that was picked in its place.
pub(super) fn render(
    linker: &Linker,
    card: &Card,
    pair: (usize, usize),
    place: &Place,
    reviewer: &str,
    l: Language,
) -> ciyi::Result<Markup> {
    let (lexicon, review) = (linker.lexicon(), linker.review());
    let [lower, upper, own_lower, own_upper] =
        [pair.0, pair.1, card.pair.0, card.pair.1].map(|sense| &lexicon.senses()[sense]);
    let (word, head) = (&lower.lemma, &upper.lemma);
    let ranking = linker.rank(word, head, Method::Best)?;
    let question = match upper.class() {
        WordClass::Verb => l.t(
            format!("Is {word} a way to {head}?"),
            format!("“{word}”是“{head}”的一种方式吗？"),
            format!("「{word}」是「{head}」的一種方式嗎？"),
        ),
        _ => l.t(
            format!("Is {word} a kind of {head}?"),
            format!("“{word}”是一种“{head}”吗？"),
            format!("「{word}」是一種「{head}」嗎？"),
        ),
    };
    let (exists, judgement) = (
        lexicon.has_hypernym(pair.0, pair.1),
        review.judgements().get(&pair),
    );
    let is_replacing = pair != card.pair
        && (card.suggestion.is_some() || lexicon.has_hypernym(card.pair.0, card.pair.1));
    let is_new = |a, b| {
        review
            .edits()
            .iter()
            .any(|edit| (edit.source, edit.target, edit.change) == (a, b, Change::Accepted))
    };
    let accept = match (exists, is_replacing && card.suggestion.is_none()) {
        (_, true) => l.t("Move the link here", "把连接移到这里", "把連結移到這裡"),
        (true, _) => l.t("Keep", "保留", "保留"),
        _ => l.t("Yes", "是", "是"),
    };
    Ok(html! {
        form #card.card method="post" action=(place.url("/review", |_| {})) {
            // Enter in the note must not count as the first verdict.
            button disabled hidden {}
            input type="hidden" name="hyponym" value=(lower.id);
            input type="hidden" name="hypernym" value=(upper.id);
            @if is_replacing {
                input type="hidden" name="old_hyponym" value=(own_lower.id);
                input type="hidden" name="old_hypernym" value=(own_upper.id);
            }
            @if let Some(confidence) = card.suggestion.as_ref().and_then(|link| link.confidence) { input type="hidden" name="confidence" value=(confidence); }
            header.query {
                h1 { (question) }
                @if let Some(link) = card.suggestion.as_ref().filter(|_| pair == card.pair) {
                    p.pair { strong { (format!("{:.0}%", 100.0 * link.confidence.unwrap_or(0.0))) } " · " (reason(&link.reason, l)) " " span.tag { (link.structure.structure) } }
                } @else if exists { span.tag { (l.t("in the wordnet", "词网中已有", "詞網中已有")) } }
            }
            .two { (sense(lower)) (sense(upper)) }
            @if let Some(judgement) = judgement {
                ul.opinions {
                    @for opinion in &judgement.opinions { li { strong { (opinion.reviewer) } " " (verdict(opinion.verdict, l)) " " small { (opinion.note) } } }
                    @if judgement.standing == Standing::Cyclic { li { (l.t("Held back: it would close a cycle.", "暂缓：会形成循环。", "暫緩：會形成循環。")) } }
                    @if judgement.standing == Standing::Disputed {
                        li { label { input type="checkbox" name="settles" value="true"; (l.t(" My verdict settles this", " 以我的判断为准", " 以我的判斷為準")) } }
                    }
                }
            }
            .verdicts {
                (key_button("accept", "a", accept))
                (key_button("reject", "r", if exists { l.t("Retract", "撤回连接", "撤回連結") } else { l.t("Not these senses", "不是这两个义项", "不是這兩個義項") }))
                (key_button("not-a-kind", "x", l.t("No kind of it at all", "完全不是", "完全不是")))
                (key_button("synonyms", "y", verdict(Verdict::Synonyms, l)))
                @if exists { (key_button("reverse", "v", l.t("Reverse", "反转", "反轉"))) }
                @if place.word.is_none() {
                    a.button data-key="s" href=(place.url("/review", |place| place.skip = Some(place.skip.unwrap_or(0).saturating_add(1)))) { kbd { "s" } (l.t("Skip", "跳过", "略過")) }
                }
                (key_button("undo", "u", l.t("Undo", "撤销", "復原")))
            }
            .signature {
                label { kbd { "n" } (l.t("Note", "备注", "備註")) input name="note" data-key="n" maxlength="2000" autocomplete="off"; }
                label { (l.t("Reviewer", "审核人", "審核人")) input name="reviewer" value=(reviewer) required maxlength="60"; }
            }
        }
        .evidence {
            section.card { h2 { (l.t("Other pairs", "其他义项组合", "其他義項組合")) } (ranked(lexicon, &ranking, [lower, upper], place)) }
            div {
                section.card { h2 { (l.t("Distances", "距离", "距離")) } (heat_map(lexicon, &ranking, [lower, upper], place)) }
                section.card.figure {
                    h2 { (l.t("The head's place", "中心词的位置", "中心詞的位置")) " " small { (l.t("new links in red", "红色为新连接", "紅色為新連結")) } }
                    (draw_hierarchy(lexicon, pair.1, pair.0, is_new))
                }
            }
        }
    })
}

fn sense(sense: &Sense) -> Markup {
    let view = View::default();
    html! {
        article.sense lang="zh" {
            h3 { a href=(view.search(&sense.lemma)) { (sense.lemma) } @for tag in &sense.pos { span.tag { (tag) } } span.id { (sense.id) } }
            p.definition { (sense.definition) }
            ul.examples { @for sentence in sense.examples.iter().take(2) { li { (example(&sentence.sentence, &view)) } } }
        }
    }
}

fn ranked(
    lexicon: &Lexicon,
    ranking: &Ranking,
    [lower, upper]: [&Sense; 2],
    place: &Place,
) -> Markup {
    let definition = |id| lexicon.sense(id).map_or("", |sense| &sense.definition);
    html! {
        ol.ranked lang="zh" {
            @for (key, pair) in (1..).zip(ranking.pairs.iter().take(LISTED)) {
                li { a href=(place.picking("/review", &pair.hyponym, &pair.hypernym)) data-key=(key)
                    aria-current=[(pair.hyponym == lower.id && pair.hypernym == upper.id).then_some("true")] {
                    kbd { (key) }
                    span { (definition(&pair.hyponym)) }
                    span { (definition(&pair.hypernym)) }
                    small { (format!("{:.0}%", 100.0 * pair.score.unwrap_or(0.0))) }
                } }
            }
        }
    }
}

/// A row for each sense of the word and a column for each of the head's. Darker is nearer.
fn heat_map(
    lexicon: &Lexicon,
    ranking: &Ranking,
    [lower, upper]: [&Sense; 2],
    place: &Place,
) -> Markup {
    let by_ids: std::collections::HashMap<_, _> = ranking
        .pairs
        .iter()
        .map(|p| ((&p.hyponym, &p.hypernym), p.distance))
        .collect();
    let (near, far) = by_ids
        .values()
        .flatten()
        .fold((f32::MAX, 0f32), |(near, far), &d| {
            (near.min(d), far.max(d))
        });
    let senses = |of: &Sense| {
        lexicon
            .senses_of(&of.lemma)
            .iter()
            .map(|&sense| &lexicon.senses()[sense])
    };
    html! {
        .heat { table lang="zh" {
            tr { td {} @for (number, _) in (1..).zip(senses(upper)) { th scope="col" { (upper.lemma) sub { (number) } } } }
            @for (number, a) in (1..).zip(senses(lower)) {
                tr {
                    th scope="row" { (a.lemma) sub { (number) } }
                    @for b in senses(upper) {
                        @let distance = by_ids.get(&(&a.id, &b.id)).copied().flatten();
                        @let heat = distance.map_or(0, |d| (4.99 * (far - d) / (far - near).max(1e-6)) as u8);
                        td { a class={ "heat" (heat) } href=(place.picking("/review", &a.id, &b.id)) tabindex="-1" title={ (a.definition) "\n→ " (b.definition) }
                            aria-current=[(a.id == lower.id && b.id == upper.id).then_some("true")] { (distance.map_or_else(|| "–".into(), |d| format!("{d:.0}"))) } }
                    }
                }
            }
        } }
    }
}

fn verdict(verdict: Verdict, l: Language) -> &'static str {
    match verdict {
        Verdict::Accept => l.t("accepts", "接受", "接受"),
        Verdict::Reject => l.t("rejects", "否决", "否決"),
        Verdict::NotAKind => l.t(
            "says it is no kind of its head",
            "认为完全不是",
            "認為完全不是",
        ),
        Verdict::Synonyms => l.t("Synonyms", "同义词", "同義詞"),
        Verdict::Define | Verdict::Correct => l.t("defines", "释义", "釋義"),
        Verdict::Undo => l.t("undoes", "撤销", "復原"),
    }
}

fn reason(reason: &Reason, l: Language) -> String {
    let (simplified, traditional) = match reason {
        Reason::DefinedAsHead => ("释义用到中心词".into(), "釋義用到中心詞".into()),
        Reason::DefinedAsSynonym(word) => (
            format!("释义用到同义词“{word}”"),
            format!("釋義用到同義詞「{word}」"),
        ),
        Reason::LikeHyponym(word) => (
            format!("与已有的下位词“{word}”相似"),
            format!("與已有的下位詞「{word}」相似"),
        ),
        Reason::SharedDefinition => ("释义相近".into(), "釋義相近".into()),
        Reason::SimilarUse => ("语境相近".into(), "語境相近".into()),
    };
    l.t(reason.to_string(), simplified, traditional)
}
