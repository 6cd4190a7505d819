//! How good the sense vectors and the suggestions are.

use axum::http::HeaderMap;
use axum::response::Response;
use ciyi::plot::{draw_errors, draw_study};
use ciyi::{Accuracy, Band, Column, Marked, Method, ReviewedAccuracy, Study};
use maud::{Markup, html};

use super::discover::Choice;
use crate::access::Private;
use crate::app::App;
use crate::language::Language;
use crate::pages::layout::{Layout, Section};
use crate::pages::lexicon;
use crate::pages::senses::example;
use crate::pages::trouble::nothing_to_show;
use crate::view::{Params, View, address};

/// Enough for a morning's work; `senses study` lists them all.
const LISTED: usize = 12;

pub(crate) async fn report(
    app: App,
    headers: HeaderMap,
    Params(choice): Params<Choice>,
) -> Response {
    let layout = Layout::new(&headers, choice.lang, Section::Report, &app.rights);
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        if let Some(page) = lexicon::choice_page(app, layout) {
            return Ok(page);
        }
        let l = layout.language;
        let parts = [
            reviewed(app, l),
            evaluation(app, l),
            app.explorer
                .study()
                .and_then(|study| grouping(app, &study, l)),
        ];
        let content = html! { (lexicon::state(app, l)) .report { @for part in parts { (part.unwrap_or_else(|error| nothing_to_show(&error.into(), &app.rights, l))) } } };
        Ok(layout.page(
            l.t("Accuracy", "准确率", "準確率"),
            |other| address("/report", [("lang", other.tag())]),
            content,
        ))
    };
    app.answer(answer).await
}

fn cell(accuracy: Option<Accuracy>) -> Markup {
    html! { td.number { @if let Some(a) = accuracy { strong { (format!("{:.2}", a.value)) } " " small { (format!("{:.2}–{:.2}", a.low, a.high)) } } @else { "–" } } }
}

fn reviewed(app: &App, l: Language) -> ciyi::Result<Markup> {
    let accuracy = ReviewedAccuracy::of(&*app.explorer.review()?);
    let row = |name: &str, band: &Band| html! { tr { th { (name) } td.number { (band.n) } (cell(band.right)) } };
    Ok(html! {
        section #reviewed.card {
            h2 { (l.t("Suggestions reviewed so far", "已审核的建议", "已審核的建議")) }
            table {
                tr { th { (l.t("Confidence", "置信度", "信心值")) } th.number { "n" } th.number { (l.t("Accepted, with 95% interval", "接受率及 95% 区间", "接受率及 95% 區間")) } }
                @for band in &accuracy.bands { (row(&format!("{:.1}–{:.1}", band.low, band.high), band)) }
                (row(l.t("All", "全部", "全部"), &accuracy.all))
            }
            p.hint { (l.t("This counts every verdict, also on words that the confidence was fitted on.", "此表计入全部审核结果，包括拟合置信度时用过的词。", "此表計入全部審核結果，包括擬合信心值時用過的詞。")) }
        }
    })
}

fn evaluation(app: &App, l: Language) -> ciyi::Result<Markup> {
    Ok(html! {
        @for evaluation in app.explorer.evaluation()?.iter() {
            section.card.figure {
                h2 { (l.t("Cross-validated on the wordnet: ", "在词网上交叉验证：", "在詞網上交叉驗證：")) (evaluation.gold) }
                .two {
                    table lang="en" {
                        tr { td {} @for column in &evaluation.columns { th.number { (column.structure) " " small { (column.n) } } } }
                        @for (row, name) in Column::ROWS.iter().enumerate() { tr { th { (name) } @for column in &evaluation.columns { (cell(column.cells()[row])) } } }
                    }
                    (draw_errors(evaluation, Method::Best))
                }
                @if evaluation.left_out.ranker > 0 {
                    p.hint { (l.t("Left out, since the built-in weights were fitted on their words: ", "因内置权重曾用其词拟合而未计入：", "因內建權重曾用其詞擬合而未計入：")) (evaluation.left_out.ranker) }
                }
            }
        }
    })
}

fn grouping(app: &App, study: &Study, l: Language) -> ciyi::Result<Markup> {
    let review = app.explorer.review()?;
    let view = View::default();
    let link = |id: &str| {
        html! {
            @if let Some(sense) = review.lexicon().sense(id) { a href={ (view.search(&sense.lemma)) "#sense-" (id) } { strong { (sense.lemma) } " " (sense.definition) } }
        }
    };
    Ok(html! {
        section.card.figure {
            h2 { (l.t("How well examples group by sense", "例句按义项聚合的程度", "例句依義項聚合的程度")) " " small { "n = " (study.lemmas) } }
            (draw_study(study))
            @if !study.worst_lemmas.is_empty() {
                h2 { (l.t("Lemmas that separate worst", "最难区分的词", "最難區分的詞")) }
                p.chips { @for lemma in study.worst_lemmas.iter().take(2 * LISTED) { a href=(view.search(&lemma.lemma)) { (lemma.lemma) } } }
            }
            @if !study.worst_pairs.is_empty() {
                h2 { (l.t("Senses that separate worst", "最难区分的义项", "最難區分的義項")) }
                table lang="zh" { @for pair in study.worst_pairs.iter().take(LISTED) { tr { @for id in &pair.senses { td { (link(id)) } } } } }
            }
            @if !study.stray_examples.is_empty() {
                h2 { (l.t("Examples that sit nearer another sense", "更接近其他义项的例句", "更接近其他義項的例句")) }
                table lang="zh" {
                    @for stray in study.stray_examples.iter().take(LISTED) {
                        tr {
                            td { (example(&Marked::parse(&stray.example), &view)) }
                            td { (link(&stray.sense)) }
                            td { "→ " (link(&stray.nearer)) }
                        }
                    }
                }
            }
        }
    })
}
