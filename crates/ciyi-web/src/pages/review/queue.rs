//! The review page: a queue, its filters, and the card that is next.

use axum::http::HeaderMap;
use axum::response::Response;
use ciyi::{Error, IdPair, Method, Queue, Queues, Review, SensePair, Status, review_sheet};
use maud::{Markup, html};

use super::buttons::undo_buttons;
use super::card::Card;
use super::inputs::token_field;
use super::phrases;
use super::place::Place;
use crate::access::Private;
use crate::app::App;
use crate::downloads::attachment;
use crate::failure::Failure;
use crate::language::Language;
use crate::pages::layout::{Layout, Section, notice, thousands};
use crate::pages::lexicon;
use crate::pages::trouble::{nothing_to_show, refusal};
use crate::view::{Params, address};
use crate::visitors;

/// What a reviewer has typed, and why it was refused if it was.
#[derive(Default)]
pub(super) struct Draft {
    pub reviewer: String,
    pub note: String,
    pub refusal: Option<Failure>,
}

/// The parts of the page that differ from card to card.
#[derive(Default)]
struct Parts {
    progress: Markup,
    message: Markup,
    subject: Markup,
    evidence: Markup,
    /// The place, with the card that was chosen.
    here: Place,
}

pub(crate) async fn page(app: App, headers: HeaderMap, Params(place): Params<Place>) -> Response {
    let layout = Layout::new(&headers, place.lang, Section::Review, &app.rights);
    let answer = move |app: &App| {
        let draft = Draft {
            reviewer: app.reviewer(&headers),
            ..Draft::default()
        };
        render(app, layout, &place, &draft)
    };
    app.answer(answer).await
}

pub(super) fn render(
    app: &App,
    layout: Layout,
    place: &Place,
    draft: &Draft,
) -> Result<Markup, Failure> {
    app.rights.require(Private::Wordnet)?;
    if let Some(page) = lexicon::choice_page(app, layout) {
        return Ok(page);
    }
    let l = layout.language;
    let parts = parts(app, place, &draft.reviewer, l).unwrap_or_else(|failure| Parts {
        subject: nothing_to_show(&failure, &app.rights, l),
        here: place.clone(),
        ..Parts::default()
    });
    let unsent = l.t(
        "The server did not answer. Press the key again: a verdict counts once.",
        "服务器没有响应。请再按一次，同一判断只记一次。",
        "伺服器沒有回應。請再按一次，同一判斷只記一次。",
    );
    let dropped = l.t(
        "The keys that you pressed after it were not applied.",
        "之后按下的键未执行。",
        "之後按下的鍵未執行。",
    );
    // A script swaps each `data-part` for that of the next page, and leaves what was typed.
    let content = html! {
        #tools data-part { (tools(place, l)) (lexicon::state(app, l)) (parts.progress) }
        form #card.card method="post" action=(parts.here.url()) data-unsent=(unsent) data-dropped=(dropped) {
            // Enter in the note must not count as the first verdict.
            button disabled hidden {}
            #subject data-part { (token_field()) (parts.subject) }
            @if !app.rights.is_visitor() {
                .signature {
                    label {
                        kbd { "n" } (l.t("Note", "备注", "備註"))
                        input name="note" value=(draft.note) data-key="n" maxlength="2000" autocomplete="off";
                    }
                    (app.name_field(&draft.reviewer, l))
                }
            }
            #message data-part aria-live="polite" {
                @if let Some(reason) = &draft.refusal { (refusal(reason, &app.rights, l)) } @else { (parts.message) }
            }
        }
        #evidence.evidence data-part { (parts.evidence) }
    };
    let in_language = |other| {
        let mut place = parts.here.clone();
        place.lang = Some(other);
        place.url()
    };
    Ok(layout.page(l.t("Review", "审核", "審核"), in_language, content))
}

fn parts(app: &App, place: &Place, reviewer: &str, l: Language) -> Result<Parts, Failure> {
    let queues = app.explorer.queues()?;
    let review = queues.review();
    let lexicon = review.lexicon();
    let find = |ids: Option<IdPair>| ids.map(|ids| ids.find(lexicon)).transpose();
    // Its senses may have gone with an undo.
    let after = find(place.after()).ok().flatten();
    let picked = find(place.picked())?;
    let named = find(place.card())?.or(picked);
    let queue = match place.is_by_hand() {
        true => None,
        false => Some(queues.queue(&place.filter(), after)?),
    };
    let pair = match (named, &queue) {
        (Some(pair), _) => Some(pair),
        (None, Some(queue)) => queue.next().map(|card| card.pair),
        (None, None) => Some(first_by_hand(app, &queues, place)?),
    };

    let mut parts = Parts {
        progress: html! { @if let Some(queue) = &queue { (progress(review, queue, place, l)) } },
        here: place.clone(),
        ..Parts::default()
    };
    if let Some(batch) = place.done.as_ref().filter(|_| !app.rights.is_visitor()) {
        parts.message = message(review, batch, l);
    }
    let Some(pair) = pair else {
        let skipped = queue.map_or(0, |queue| queue.cards.len());
        parts.subject = html! {
            (no_card(app, place, skipped, l))
            @if !app.rights.is_visitor() { .verdicts.moves { (undo_buttons(review, reviewer, l)) } }
        };
        return Ok(parts);
    };
    let shown = picked.unwrap_or(pair);
    parts.here = place
        .at(&IdPair::of(lexicon, pair))
        .picking(&IdPair::of(lexicon, shown));
    parts.here.settle = place.settle.filter(|_| app.rights.is_owner());
    parts.here.done = place.done.clone();
    let card = Card {
        queues: &queues,
        pair,
        shown,
        here: &parts.here,
        reviewer: (!app.rights.is_visitor()).then_some(reviewer),
        rights: &app.rights,
        l,
    };
    parts.subject = card.render();
    app.job.check()?;
    // A dispute can be settled without sense vectors.
    parts.evidence = match app.explorer.linker_of(review.clone()) {
        Err(Error::Missing(_)) => Markup::default(),
        linker => card.evidence(&linker?)?,
    };
    Ok(parts)
}

/// The link that two words have, or else their likeliest.
fn first_by_hand(app: &App, queues: &Queues, place: &Place) -> Result<SensePair, Failure> {
    let lexicon = queues.review().lexicon();
    let word = place.word.as_deref().unwrap_or_default();
    let head = place.head.as_deref().unwrap_or_default();
    let linker = app.explorer.linker_of(queues.review().clone())?;
    let ranking = linker.rank(word, head, Method::Best)?;
    ranking.linked_or_best(lexicon).ok_or(Failure::OnlyOneSense)
}

fn progress(review: &Review, queue: &Queue, place: &Place, l: Language) -> Markup {
    let judged = review.judgements().count();
    let left = queue.cards.len();
    html! {
        p #progress.progress {
            progress value=(judged) max=((judged + left).max(1)) {}
            span { (l.t("Judged: ", "已审：", "已審：")) strong { (thousands(judged as u64)) } }
            span { (l.t("In this queue: ", "队列中：", "佇列中：")) (thousands(left as u64)) }
            @if queue.passed > 0 {
                a href=(place.start().url()) { (l.t("Back to those passed: ", "回到已跳过的：", "回到已略過的：")) (queue.passed) }
            }
        }
    }
}

/// Says what became of a batch. Others may have judged the same links since its card was shown.
fn message(review: &Review, batch: &str, l: Language) -> Markup {
    let logged: Vec<_> = review.batch(batch).collect();
    let events: Vec<_> = logged.iter().map(|logged| &*logged.event).collect();
    let Some(first) = logged.first() else {
        return Markup::default();
    };
    let heading = match first.is_undone {
        true => l.t("Taken back: ", "已撤销：", "已復原："),
        false => l.t("Logged: ", "已记录：", "已記錄："),
    };
    let held_back = review.unsettled_by(&events).into_iter();
    let held_back: Vec<_> = held_back
        .map(|judgement| review.span(judgement.pair))
        .collect();
    html! {
        p.done {
            strong { (heading) } (first.event.reviewer) " " (phrases::batch(&events, l)) (l.t(". ", "。", "。"))
            @if !held_back.is_empty() {
                strong { (l.t("Now disputed, and held back: ", "存在分歧，暂缓采用：", "存在歧見，暫緩採用：")) }
                (phrases::links(&held_back))
            }
            " " small { (first.event.note) }
        }
    }
}

fn no_card(app: &App, place: &Place, passed: usize, l: Language) -> Markup {
    let filters = [&place.word, &place.head, &place.structure];
    let is_filtered = filters.iter().any(|filter| filter.is_some()) || place.confidence.is_some();
    if passed > 0 {
        let heading = l.t(
            "This is the end of the queue",
            "已到队列末尾",
            "已到佇列末尾",
        );
        let back = l.t(
            format!("Back to the cards that are still in it: {passed}"),
            format!("回到队列中剩下的 {passed} 张卡片"),
            format!("回到佇列中剩下的 {passed} 張卡片"),
        );
        return notice(
            heading,
            html! { p.chips { a href=(place.start().url()) { (back) } } },
        );
    }
    let heading = match (is_filtered, place.status.unwrap_or_default()) {
        (true, _) => l.t(
            "No card passes this filter",
            "没有符合条件的卡片",
            "沒有符合條件的卡片",
        ),
        (_, Status::Open) => l.t("No suggestion is left", "没有待审的建议", "沒有待審的建議"),
        (_, Status::Doubted) => l.t("No link is doubted", "没有存疑的连接", "沒有存疑的連結"),
        (_, Status::Disputed) => l.t("Nothing is disputed", "没有分歧", "沒有歧見"),
        (_, Status::Accepted) => l.t(
            "Nothing is accepted yet",
            "尚无已接受的连接",
            "尚無已接受的連結",
        ),
        (_, Status::Rejected) => l.t(
            "Nothing is rejected yet",
            "尚无已否决的连接",
            "尚無已否決的連結",
        ),
    };
    let advice = l.t(
        "Choose another queue above, or export the wordnet with ",
        "请在上方选择别的队列，或导出词网：",
        "請在上方選擇別的佇列，或匯出詞網：",
    );
    notice(
        heading,
        html! { p { (advice) (lexicon::command(app, "ciyi wordnet export FILE.xml")) } },
    )
}

fn tools(place: &Place, l: Language) -> Markup {
    let statuses = [
        (Status::Open, l.t("Suggested", "建议", "建議")),
        (Status::Doubted, l.t("Doubted", "存疑", "存疑")),
        (Status::Disputed, l.t("Disputed", "有分歧", "有歧見")),
        (Status::Accepted, l.t("Accepted", "已接受", "已接受")),
        (Status::Rejected, l.t("Rejected", "已否决", "已否決")),
    ];
    let is_doubted = place.status == Some(Status::Doubted);
    // A doubted link is one that the ranker gives next to no chance.
    let confidences = match is_doubted {
        true => [0.0001, 0.001, 0.01, 0.03],
        false => [0.3, 0.5, 0.7, 0.9],
    };
    let queue_of = |status| {
        let mut start = place.start();
        start.status = Some(status);
        start
            .confidence
            .take_if(|_| is_doubted != (status == Status::Doubted));
        start.word.take_if(|_| place.is_by_hand());
        start.url()
    };
    let current = place.queue();
    let word = l.t("Word", "词", "詞");
    let head = l.t("Head", "中心词", "中心詞");
    let by_hand = l.t(
        "Give a word and a head to link them by hand",
        "填写词和中心词即可手动连接",
        "填寫詞和中心詞即可手動連結",
    );
    html! {
        .switches.queues {
            nav.segments aria-label=(l.t("Queue", "队列", "佇列")) {
                @for (status, label) in statuses {
                    a href=(queue_of(status)) aria-current=[(current == Some(status)).then_some("true")] { (label) }
                }
            }
            form action="/review" {
                @if let Some(status) = place.status { input type="hidden" name="status" value=(status.name()); }
                @if let Some(lang) = place.lang { input type="hidden" name="lang" value=(lang.tag()); }
                input name="word" size="5" value=[&place.word] placeholder=(word) aria-label=(word) lang="zh" title=(by_hand);
                "→"
                input name="head" size="5" value=[&place.head] placeholder=(head) aria-label=(head) lang="zh";
                select name="structure" aria-label=(l.t("Structure", "结构", "結構")) {
                    option value="" { (l.t("Any structure", "任何结构", "任何結構")) }
                    @for structure in ["NN", "VV", "AN", "VN", "DV", "NV"] {
                        option selected[place.structure.as_deref() == Some(structure)] { (structure) }
                    }
                }
                select name="confidence" aria-label=(l.t("Confidence", "置信度", "信心值")) {
                    option value="" { (l.t("Any confidence", "任何置信度", "任何信心值")) }
                    @for least in confidences {
                        option value=(least) selected[place.confidence == Some(least)] { "≥ " (least) }
                    }
                }
                button { (l.t("Show", "显示", "顯示")) }
            }
            a.tool href=(address("/review.csv", place.start())) download { "CSV" }
        }
    }
}

pub(crate) async fn sheet(app: App, Params(place): Params<Place>) -> Response {
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        let queues = app.explorer.queues()?;
        let most = app.rights.is_visitor().then_some(visitors::MAX_CARDS);
        let mut cards = queues.cards(&place.filter(), most)?;
        if app.rights.is_visitor() {
            cards.iter_mut().for_each(|card| card.verdicts.clear());
        }
        let sheet = review_sheet(queues.review().lexicon(), &cards);
        Ok(attachment(
            "ciyi-review.csv",
            "text/csv; charset=utf-8",
            sheet,
        ))
    };
    app.answer(answer).await
}
