//! Reviewing links: a queue of cards, each judged with one key.

mod card;
pub(crate) mod define;
mod report;
mod verdicts;

use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect, Response};
use ciyi::{Card, Error, Method, QueueFilter, Status, login_name, review_sheet};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

pub(crate) use self::report::report;
pub(crate) use self::verdicts::{decide, decide_by_api};
use super::layout::{Layout, Section, notice};
use super::thousands;
use crate::access::{Private, cookie};
use crate::downloads::attachment;
use crate::failure::Failure;
use crate::language::Language;
use crate::server::App;
use crate::view::Params;

const REVIEWER_COOKIE: &str = "ciyi-reviewer";

/// A place in a queue, or two words to link by hand. It is all in the URL.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Place {
    status: Option<Status>,
    /// With `word`, the head to link it to; alone, a filter.
    head: Option<String>,
    word: Option<String>,
    structure: Option<String>,
    confidence: Option<f32>,
    /// How many cards have been skipped.
    skip: Option<usize>,
    /// A pair that was picked in place of the card's own.
    hyponym: Option<String>,
    hypernym: Option<String>,
    lang: Option<Language>,
}

impl Place {
    /// The address of this place without its picked pair, changed by `change`.
    fn url(&self, path: &str, change: impl FnOnce(&mut Self)) -> String {
        let mut place = Self {
            hyponym: None,
            hypernym: None,
            ..self.clone()
        };
        change(&mut place);
        format!(
            "{path}?{}",
            serde_urlencoded::to_string(place).unwrap_or_default()
        )
    }

    fn picking(&self, path: &str, hyponym: &str, hypernym: &str) -> String {
        self.url(path, |place| {
            (place.hyponym, place.hypernym) = (Some(hyponym.into()), Some(hypernym.into()))
        })
    }

    fn filter(&self) -> QueueFilter {
        QueueFilter {
            status: self.status.unwrap_or_default(),
            head: self.head.clone(),
            structure: self.structure.clone(),
            min_confidence: self.confidence,
        }
    }
}

pub(crate) async fn page(app: App, headers: HeaderMap, Params(place): Params<Place>) -> Response {
    let layout = Layout::new(&headers, place.lang, Section::Review, &app.rights);
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        let l = layout.language;
        let reviewer = reviewer(app, &headers);
        let content = html! {
            (tools(&place, l))
            (current(app, &place, &reviewer, l).unwrap_or_else(|error| trouble(app, error, l)))
        };
        Ok(layout.page(
            l.t("Review", "审核", "審核"),
            |other| place.url("/review", |place| place.lang = Some(other)),
            content,
        ))
    };
    app.answer(answer).await
}

pub(crate) async fn sheet(app: App, Params(place): Params<Place>) -> Response {
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        let cards = app.explorer.queue(&place.filter())?;
        let sheet = review_sheet(
            app.explorer.review()?.lexicon(),
            cards.iter().filter_map(|card| card.suggestion.as_ref()),
        );
        Ok(attachment(
            "ciyi-review.csv",
            "text/csv; charset=utf-8",
            sheet,
        ))
    };
    app.answer(answer).await
}

/// The name that this browser last signed with.
fn reviewer(app: &App, headers: &HeaderMap) -> String {
    let pairs = |value| serde_urlencoded::from_str::<Vec<(String, String)>>(value).ok();
    match cookie(headers, REVIEWER_COOKIE).and_then(|value| pairs(value)?.pop()) {
        Some((_, name)) => name,
        // One default name would make several people's verdicts replace each other.
        None if app.rights.is_shared => String::new(),
        None => login_name(),
    }
}

/// Goes on to `next`, and has the browser remember the name.
fn signed(reviewer: &str, next: &str) -> Response {
    let name = serde_urlencoded::to_string([("name", reviewer.trim())]).unwrap_or_default();
    let cookie = format!("{REVIEWER_COOKIE}={name}; Path=/; Max-Age=31536000; SameSite=Lax");
    ([(SET_COOKIE, cookie)], Redirect::to(next)).into_response()
}

pub(super) fn trouble(app: &App, error: Error, l: Language) -> Markup {
    let heading = l.t(
        "There is nothing to show",
        "没有可显示的内容",
        "沒有可顯示的內容",
    );
    notice(
        heading,
        html! { p lang="en" { (Failure::from(error).for_visitor(&app.rights).error) } },
    )
}

fn current(app: &App, place: &Place, reviewer: &str, l: Language) -> ciyi::Result<Markup> {
    let linker = app.explorer.linker()?;
    let lexicon = linker.lexicon();
    let pair = |hyponym: &str, hypernym: &str| {
        Ok::<_, Error>((
            lexicon.require_sense(hyponym)?,
            lexicon.require_sense(hypernym)?,
        ))
    };
    let (card, progress) = if let (Some(word), Some(head)) = (&place.word, &place.head) {
        let best = linker
            .rank(word, head, Method::Best)?
            .pairs
            .into_iter()
            .next();
        let card = best
            .map(|best| pair(&best.hyponym, &best.hypernym))
            .transpose()?;
        (
            card.map(|pair| Card {
                pair,
                suggestion: None,
            }),
            html! {},
        )
    } else {
        let cards = app.explorer.queue(&place.filter())?;
        let (judged, skipped) = (
            linker.review().judgements().len(),
            place.skip.unwrap_or(0).min(cards.len()),
        );
        let progress = html! {
            p #progress.progress {
                progress value=(judged) max=(judged + cards.len()) {}
                span { (l.t("Judged: ", "已审：", "已審：")) strong { (thousands(judged as u64)) } }
                span { (l.t("In this queue: ", "队列中：", "佇列中：")) (thousands(cards.len() as u64)) }
                @if skipped > 0 { a href=(place.url("/review", |place| place.skip = None)) { (l.t("Back to the skipped: ", "回到跳过的：", "回到略過的：")) (skipped) } }
            }
        };
        (cards.into_iter().nth(skipped), progress)
    };
    let picked = place
        .hyponym
        .as_ref()
        .zip(place.hypernym.as_ref())
        .map(|(a, b)| pair(a, b))
        .transpose()?;
    let lemmas = |(a, b): (usize, usize)| [a, b].map(|sense| &lexicon.senses()[sense].lemma);
    // Someone else may have judged the card since a pair was picked on it.
    let card = card.filter(|card| picked.is_none_or(|picked| lemmas(picked) == lemmas(card.pair)));
    let card = card.or(picked.map(|pair| Card {
        pair,
        suggestion: None,
    }));
    Ok(html! {
        (progress)
        @match card {
            Some(card) => (card::render(&linker, &card, picked.unwrap_or(card.pair), place, reviewer, l)?),
            None => {
                (notice(l.t("This queue is done", "这个队列已经审完", "這個佇列已經審完"), html! {
                    p { (l.t("Choose another above, or export the wordnet with ", "请在上方选择别的队列，或导出词网：", "請在上方選擇別的佇列，或匯出詞網：")) code { "ciyi wordnet export FILE.xml" } }
                    form method="post" action=(place.url("/review", |_| {})) {
                        input type="hidden" name="reviewer" value=(reviewer);
                        (card::key_button("undo", "u", l.t("Undo", "撤销", "復原")))
                    }
                }))
            }
        }
    })
}

fn tools(place: &Place, l: Language) -> Markup {
    let statuses = [
        (Status::Open, l.t("Suggested", "建议", "建議")),
        (Status::Doubted, l.t("Doubted", "存疑", "存疑")),
        (Status::Disputed, l.t("Disputed", "有分歧", "有歧見")),
        (Status::Accepted, l.t("Accepted", "已接受", "已接受")),
        (Status::Rejected, l.t("Rejected", "已否决", "已否決")),
    ];
    let (word, head) = (l.t("Word", "词", "詞"), l.t("Head", "中心词", "中心詞"));
    html! {
        .switches.queues {
            nav.segments aria-label=(l.t("Queue", "队列", "佇列")) {
                @for (status, label) in statuses {
                    a href=(place.url("/review", |place| (place.status, place.skip, place.word) = (Some(status), None, None)))
                        aria-current=[(place.word.is_none() && place.status.unwrap_or_default() == status).then_some("true")] { (label) }
                }
            }
            form action="/review" {
                @if let Some(status) = place.status { input type="hidden" name="status" value=(format!("{status:?}").to_lowercase()); }
                input name="word" size="5" value=[&place.word] placeholder=(word) aria-label=(word) lang="zh"
                    title=(l.t("Give a word and a head to link them by hand", "填写词和中心词即可手动连接", "填寫詞和中心詞即可手動連結"));
                "→"
                input name="head" size="5" value=[&place.head] placeholder=(head) aria-label=(head) lang="zh";
                select name="structure" aria-label=(l.t("Structure", "结构", "結構")) {
                    option value="" { (l.t("Any structure", "任何结构", "任何結構")) }
                    @for structure in ["NN", "VV", "AN", "VN", "DV", "NV"] { option selected[place.structure.as_deref() == Some(structure)] { (structure) } }
                }
                select name="confidence" aria-label=(l.t("Confidence", "置信度", "信心值")) {
                    option value="" { (l.t("Any confidence", "任何置信度", "任何信心值")) }
                    @for least in [0.3, 0.5, 0.7, 0.9] { option value=(least) selected[place.confidence == Some(least)] { "≥ " (least) } }
                }
                button { (l.t("Show", "显示", "顯示")) }
            }
            a.tool href=(place.url("/review.csv", |_| {})) download { "CSV" }
        }
    }
}
