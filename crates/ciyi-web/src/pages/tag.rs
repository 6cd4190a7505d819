//! A learner's sentence, with the sense of each word.

use axum::http::HeaderMap;
use axum::response::Response;
use ciyi::{Lexicon, Tagged};
use maud::{Markup, html};

use super::layout::{Layout, Section};
use super::lexicon;
use super::trouble::nothing_to_show;
use crate::access::Private;
use crate::app::App;
use crate::failure::{Failure, Limited};
use crate::language::Language;
use crate::view::{Params, View};

/// A long paragraph, which takes well under a second.
const MAX_CHARS: usize = 1000;

pub(crate) fn tagged(app: &App, text: &str) -> Result<Vec<Tagged>, Failure> {
    Limited::TextChars.check(text.chars().count(), MAX_CHARS)?;
    Ok(app
        .explorer
        .linker()?
        .tagger()?
        .tag(&[text], &app.job.silent_stage())?
        .concat())
}

pub(crate) async fn page(app: App, headers: HeaderMap, Params(view): Params<View>) -> Response {
    let layout = Layout::new(&headers, view.lang, Section::Tag, &app.rights);
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        if let Some(page) = lexicon::choice_page(app, layout) {
            return Ok(page);
        }
        let l = layout.language;
        let title = l.t("Which sense?", "哪个义项？", "哪個義項？");
        let sample = l.t(
            "她花了很多时间学弹钢琴。",
            "她花了很多时间学弹钢琴。",
            "她花了很多時間學彈鋼琴。",
        );
        let result = || {
            let linker = app.explorer.linker()?;
            let tagged = tagged(app, view.query())?;
            Ok(words(linker.lexicon(), view.query(), &tagged, l))
        };
        let content = html! {
            form.box action="/tag" {
                input #q name="q" value=(view.query()) maxlength=(MAX_CHARS) lang="zh" aria-label=(title) autocomplete="off" autofocus[view.q.is_none()]
                    placeholder=(l.t("Paste a sentence, in either script", "粘贴一个句子，简繁皆可", "貼上一個句子，繁簡皆可"));
                @if let Some(language) = view.lang { input type="hidden" name="lang" value=(language.tag()); }
                button.primary { (l.t("Explain", "解析", "解析")) }
            }
            (lexicon::state(app, l))
            @if view.q.is_some() { (result().unwrap_or_else(|failure| nothing_to_show(&failure, &app.rights, l))) } @else {
                p.chips.switches { span { (l.t("For example:", "例如：", "例如：")) } a href=(view.url("/tag", |view| view.q = Some(sample.into()))) lang="zh" { (sample) } }
            }
        };
        Ok(layout.page(
            title,
            |other| view.url("/tag", |view| view.lang = Some(other)),
            content,
        ))
    };
    app.answer(answer).await
}

fn words(lexicon: &Lexicon, text: &str, words: &[Tagged], l: Language) -> Markup {
    let chars: Vec<_> = text.chars().collect();
    let end = |number: usize| number.checked_sub(1).map_or(0, |last| words[last].end);
    let percent = |confidence: f32| format!("{:.0}%", 100.0 * confidence);
    html! {
        p.sentence lang="zh" {
            @for (number, word) in words.iter().enumerate() { (String::from_iter(&chars[end(number)..word.start])) a href={ "#word-" (number) } { (word.word) } }
            (String::from_iter(&chars[end(words.len())..]))
        }
        @if words.iter().all(|word| word.sense.is_none()) { p.hint { (l.t("The wordnet has none of these words.", "词网没有收录这些词。", "詞網沒有收錄這些詞。")) } }
        .senses lang="zh" {
            @for (number, word) in words.iter().enumerate() {
                @if let Some(sense) = word.sense.as_ref().and_then(|id| lexicon.sense(id)) {
                    article.card.sense id={ "word-" (number) } {
                        h3 {
                            a href={ (View::default().search(&sense.lemma)) "#sense-" (sense.id) } { (word.word) }
                            @if let Some(zhuyin) = &sense.zhuyin { span.zhuyin { (zhuyin) } }
                            @for tag in &sense.pos { span.tag { (tag) } }
                            strong.id { (percent(word.confidence.unwrap_or(0.0))) }
                        }
                        p.definition { (sense.definition) }
                        ul.examples {
                            @for other in word.runners_up.iter().filter(|other| other.confidence >= 0.01) {
                                li { (percent(other.confidence)) " " (lexicon.sense(&other.sense).map_or("", |sense| &sense.definition)) }
                            }
                        }
                    }
                }
            }
        }
    }
}
