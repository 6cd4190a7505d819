//! The explorer: a query, its nearest words and their map, and its senses.

use axum::http::HeaderMap;
use axum::response::Response;
use ciyi::{Error, Job, ModelInfo};
use maud::{Markup, html};

use super::layout::{Layout, Section, notice};
use super::trouble::explain;
use super::{Answer, search, senses, sentences, welcome};
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;
use crate::view::{Params, View};

pub(crate) async fn explore(app: App, headers: HeaderMap, Params(view): Params<View>) -> Response {
    let layout = Layout::new(&headers, view.lang, Section::Explore, &app.rights);
    let answer = move |app: &App| {
        let models = app.explorer.workspace().models(&Job::default())?;
        let current = view
            .model
            .clone()
            .map_or_else(|| app.explorer.workspace().default_model(), Ok)?;
        let l = layout.language;
        let content = html! {
            (search::form(&view, &models, &current, l))
            @if view.q.is_none() { (welcome::page(app, &view, &models, l)) } @else { (results(app, &view, &models, l)) }
        };
        Ok(layout.page(
            view.query(),
            |other| view.url("/", |view| view.lang = Some(other)),
            content,
        ))
    };
    app.answer(answer).await
}

fn results(app: &App, view: &View, models: &[ModelInfo], l: Language) -> Markup {
    let names = [view.model.as_deref()]
        .into_iter()
        .chain(view.versus.as_deref().map(Some));
    let answers: Vec<_> = names.map(|name| Answer::new(app, view, name)).collect();
    // The wordnet may know a word that no model has.
    let words = match answers.iter().flatten().next() {
        Some(answer) => answer.words_for_wordnet(),
        None => vec![view.query().to_owned()],
    };
    let compared = answers.len() > 1;
    html! {
        @if models.is_empty() { (welcome::no_models(l)) } @else {
            .answers.compared[compared] {
                @for answer in answers {
                    @match answer {
                        Ok(answer) => (answer.render(app, l, compared)),
                        Err(failure) => (trouble(app, &failure, view, l)),
                    }
                }
            }
        }
        @if let [word] = &words[..] { (sentences::section(app, view, word, l)) }
        (senses::section(app, view, &words, l))
    }
}

fn trouble(app: &App, failure: &Failure, view: &View, l: Language) -> Markup {
    let Failure::Library(Error::UnknownWord {
        word, suggestions, ..
    }) = failure
    else {
        let advice = l.t(
            "Type a word, several words, or words with + and − between them.",
            "请输入一个词、几个词，或用 + 和 − 连接的词。",
            "請輸入一個詞、幾個詞，或用 + 和 − 連接的詞。",
        );
        let body = html! { p { (explain(failure, &app.rights, l)) } @if matches!(failure, Failure::Library(Error::Invalid(_))) { p { (advice) } } };
        return notice(
            l.t(
                "This query has no answer",
                "这个查询没有结果",
                "這個查詢沒有結果",
            ),
            body,
        );
    };
    let heading = l.t(
        format!("This model does not have “{word}”"),
        format!("这个模型里没有“{word}”"),
        format!("這個模型裡沒有「{word}」"),
    );
    let body = html! {
        @if suggestions.is_empty() {
            p { (l.t("Check its spelling, try a shorter word, or choose another model.", "请检查写法、换一个较短的词，或选择别的模型。", "請檢查寫法、換一個較短的詞，或選擇別的模型。")) }
        } @else {
            p { (l.t("It may be too rare, or be several words. Try one of these:", "它可能太少见，或者不止一个词。试试这些：", "它可能太少見，或者不只一個詞。試試這些：")) }
            p.chips {
                @for suggestion in suggestions.iter().map(|suggestion| view.show(suggestion)) {
                    a href=(view.search(&view.query().replacen(word, &suggestion, 1))) { (suggestion) }
                }
            }
        }
    };
    notice(&heading, body)
}
