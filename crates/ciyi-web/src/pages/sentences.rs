//! A word's sentences in the corpus: as a concordance, or by sense.

use ciyi::plot::{draw_uses, uses_marker};
use ciyi::{Concordance, Error, Lexicon, Line, SenseUses};
use maud::{Markup, html};

use super::layout::thousands;
use super::trouble::explain;
use crate::access::Private;
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;
use crate::view::View;

const PAGE: usize = 10;
/// Of each sense's sentences, the most typical.
const SHOWN: usize = 3;

pub(super) fn section(app: &App, view: &View, word: &str, l: Language) -> Markup {
    match app
        .rights
        .allow(Private::Corpus)
        .then(|| panel(app, view, word, l))
    {
        Some(Ok(panel)) => panel,
        None | Some(Err(Failure::Library(Error::Missing(_)))) => html! {},
        Some(Err(failure)) => {
            html! { p.hint { (explain(&failure, &app.rights, l)) } }
        }
    }
}

fn panel(app: &App, view: &View, word: &str, l: Language) -> Result<Markup, Failure> {
    let page = view.page();
    let found = view.concordance(app, word, PAGE)?;
    let linker = app
        .rights
        .allow(Private::Wordnet)
        .then(|| app.explorer.linker().ok())
        .flatten();
    let linker = linker.filter(|linker| !linker.lexicon().lookup(word).is_empty());
    let here = |page, by_sense| {
        format!(
            "{}#sentences",
            view.url("/", |view| (view.page, view.by_sense) = (page, by_sense))
        )
    };
    let by_sense = linker.as_ref().filter(|_| view.by_sense == Some(true));
    Ok(html! {
        section #sentences.card {
            .bar {
                h2 { (l.t("In the corpus", "语料中的用例", "語料中的用例")) " " small { (thousands(found.count)) } }
                @if linker.is_some() {
                    nav.segments {
                        a href=(here(None, None)) aria-current=[by_sense.is_none().then_some("true")] { (l.t("Lines", "索引行", "索引行")) }
                        a href=(here(None, Some(true))) aria-current=[by_sense.map(|_| "true")] { (l.t("By sense", "按义项", "依義項")) }
                    }
                }
                @if by_sense.is_none() {
                    @if page > 1 { a.tool rel="prev" href=(here(Some(page - 1), None)) { "← " (l.t("Back", "上一页", "上一頁")) } }
                    @if (page.saturating_mul(PAGE) as u64) < found.count { a.tool rel="next" href=(here(Some(page + 1), None)) { (l.t("More", "下一页", "下一頁")) " →" } }
                }
            }
            @match by_sense {
                Some(linker) => (groups(app, linker.lexicon(), &linker.uses(&*app.explorer.corpus(view.model.as_deref())?, word, &app.job)?, word, l)),
                None => (concordance(&found, view, l)),
            }
        }
    })
}

fn concordance(found: &Concordance, view: &View, l: Language) -> Markup {
    html! {
        .kwic lang="zh" { @for line in &found.lines { span.left { span { (line.left) } } mark { (line.word) } span { (line.right) } } }
        @if !found.collocates.is_empty() {
            p.chips lang="zh" {
                span { (l.t("Often with:", "常见搭配：", "常見搭配：")) }
                @for collocate in &found.collocates {
                    @let word = view.show(&collocate.word);
                    a href=(view.search(&word)) title=(format!("logDice {:.1}", collocate.log_dice)) { (word) }
                }
            }
        }
    }
}

fn groups(app: &App, lexicon: &Lexicon, groups: &[SenseUses], word: &str, l: Language) -> Markup {
    let sentences = |lines: &[&Line]| {
        html! {
            ul.examples { @for line in lines { li { (line.left) mark { (line.word) } (line.right) } } }
        }
    };
    html! {
        .evidence {
            .uses lang="zh" {
                @for (number, group) in groups.iter().enumerate() {
                    @let lines: Vec<_> = group.lines.iter().map(|placed| &placed.line).collect();
                    @let (first, more) = lines.split_at(lines.len().min(SHOWN));
                    h3 {
                        (uses_marker(number)) " " strong { (format!("{:.0}%", 100.0 * group.share)) } " "
                        @match group.sense.as_ref().and_then(|id| lexicon.sense(id)) {
                            Some(sense) => a href={ "#sense-" (sense.id) } { span.tag { (number + 1) } " " (sense.definition) },
                            None => {
                                (l.t("Far from every sense: perhaps a new one", "远离所有义项：可能是新义", "遠離所有義項：可能是新義"))
                                @if !app.rights.is_visitor() {
                                    @let examples: Vec<_> = first.iter().map(|line| line.marked().to_string()).collect();
                                    @let query = serde_urlencoded::to_string([("word", word), ("examples", &examples.join("\n"))]).unwrap_or_default();
                                    " " a.tool href={ "/define?" (query) } { (l.t("Define it", "添加义项", "新增義項")) }
                                }
                            }
                        }
                    }
                    (sentences(first))
                    @if !more.is_empty() { details { summary { (l.t("More sentences", "更多句子", "更多句子")) } (sentences(more)) } }
                }
            }
            .figure { (draw_uses(groups, word)) }
        }
    }
}
