//! Events and their effects, in the reader's language.

use ciyi::{Action, Correction, Effect, Event, Outcome, Span, Verdict};

use crate::language::Language;

/// More effects of one kind than this are counted and not named.
const NAMED: usize = 2;

/// What a reviewer did, without their name.
pub(super) fn event(event: &Event, l: Language) -> String {
    let sense = event.source();
    let subject = event
        .link()
        .map_or_else(|| sense.to_string(), ToString::to_string);
    let ruling = match &event.action {
        Action::Judge(ruling) => ruling,
        Action::Define(_, wording) => {
            let verb = l.t("defines", "新增义项", "新增義項");
            return format!("{verb} {sense}: {}", wording.definition);
        }
        Action::Correct(_, change) => {
            return format!(
                "{} {sense}: {}",
                l.t("corrects", "修改", "修改"),
                correction(change, l)
            );
        }
        Action::Undo(_) => {
            return format!(
                "{} {subject}",
                l.t("takes back a decision on", "撤销了决定：", "復原了決定：")
            );
        }
        Action::Redo(_) => {
            return format!(
                "{} {subject}",
                l.t("brings back a decision on", "重做了决定：", "重做了決定：")
            );
        }
    };
    let word = &ruling.link.source.lemma;
    let head = &ruling.link.target.lemma;
    let mut phrase = match ruling.verdict {
        Verdict::Accept => format!("{} {subject}", l.t("accepts", "接受", "接受")),
        Verdict::Reject => format!("{} {subject}", l.t("rejects", "否决", "否決")),
        Verdict::NotAKind => l.t(
            format!("says that {word} is no kind of {head} at all"),
            format!("认为“{word}”完全不是一种“{head}”"),
            format!("認為「{word}」完全不是一種「{head}」"),
        ),
        Verdict::Synonyms => {
            let other = &ruling.link.target;
            l.t(
                format!("calls {sense} and {other} synonyms"),
                format!("认为 {sense} 与 {other} 同义"),
                format!("認為 {sense} 與 {other} 同義"),
            )
        }
    };
    if event.settles {
        phrase += l.t(" (settles)", "（裁定）", "（裁定）");
    }
    phrase
}

/// The events of a batch. A sheet's are counted.
pub(super) fn batch(events: &[&Event], l: Language) -> String {
    let n = events.len();
    if n > NAMED {
        return l.t(
            format!("{n} verdicts from a sheet"),
            format!("表格中的 {n} 条判断"),
            format!("表格中的 {n} 條判斷"),
        );
    }
    let phrases: Vec<_> = events.iter().map(|one| event(one, l)).collect();
    phrases.join(l.t("; ", "；", "；"))
}

fn correction(correction: &Correction, l: Language) -> String {
    let now = correction.changes();
    let was = correction.was.clone().unwrap_or_default();
    let field = |name, was: Option<String>, now: Option<String>| {
        Some(format!("{name} “{}” → “{}”", was.unwrap_or_default(), now?))
    };
    let example = |verb, example: &str| format!("{verb} “{}”", example.replace(['<', '>'], ""));
    let removes = l.t("removes the example", "删除例句", "刪除例句");
    let adds = l.t("adds the example", "添加例句", "新增例句");
    let mut parts = Vec::new();
    parts.extend(field(l.t("tags", "词类", "詞類"), was.pos, now.pos));
    parts.extend(field(
        l.t("definition", "释义", "釋義"),
        was.definition,
        now.definition,
    ));
    parts.extend(
        correction
            .removed_examples()
            .iter()
            .map(|e| example(removes, e)),
    );
    parts.extend(correction.added_examples().iter().map(|e| example(adds, e)));
    if parts.is_empty() && now.examples.is_some() {
        parts.push(
            l.t("reorders the examples", "调整例句顺序", "調整例句順序")
                .into(),
        );
    }
    parts.join(l.t("; ", "；", "；"))
}

/// The verdicts that were logged, but for those that their own effect tells of, and the effects.
pub(super) fn outcome(outcome: &Outcome, l: Language) -> Vec<String> {
    let tells_of = |effect: &Effect, event: &Event| match (effect, event.link()) {
        (Effect::Linked(span) | Effect::Unlinked(span) | Effect::Joined(span), Some(link)) => {
            span.source.sense == link.source && span.target.sense == link.target
        }
        _ => false,
    };
    let is_told = |event: &Event| outcome.effects.iter().any(|effect| tells_of(effect, event));
    let untold = outcome.decisions.iter().filter(|one| !is_told(one));
    let lines = untold.map(|one| event(one, l));
    lines.chain(effects(&outcome.effects, l)).collect()
}

/// A line for each effect, or for each run of many alike.
pub(super) fn effects(effects: &[Effect], l: Language) -> Vec<String> {
    let is_alike = |a: &Effect, b: &Effect| std::mem::discriminant(a) == std::mem::discriminant(b);
    let mut lines = Vec::new();
    for alike in effects.chunk_by(is_alike) {
        match counted(alike, l).filter(|_| alike.len() > NAMED) {
            Some(line) => lines.push(line),
            None => lines.extend(alike.iter().map(|one| effect(one, l))),
        }
    }
    lines
}

fn counted(alike: &[Effect], l: Language) -> Option<String> {
    let n = alike.len();
    let line = match alike[0] {
        Effect::Unlinked(_) => l.t("removes # links", "删除 # 条连接", "刪除 # 條連結"),
        Effect::Linked(_) => l.t("adds # links", "添加 # 条连接", "新增 # 條連結"),
        Effect::Disputed(_) => l.t("opens # disputes", "产生 # 处分歧", "產生 # 處歧見"),
        Effect::Settled(_) => l.t("settles # disputes", "解决 # 处分歧", "解決 # 處歧見"),
        _ => return None,
    };
    Some(line.replace('#', &n.to_string()))
}

fn link(span: &Span) -> String {
    format!("{} → {}", span.source.sense, span.target.sense)
}

/// The first few of some links, and how many more there are.
pub(super) fn links(spans: &[Span]) -> String {
    let mut names: Vec<_> = spans.iter().take(NAMED).map(link).collect();
    names.extend((spans.len() > NAMED).then(|| format!("+{}", spans.len() - NAMED)));
    names.join(", ")
}

fn effect(effect: &Effect, l: Language) -> String {
    let (verb, object) = match effect {
        Effect::Added(sense) => (
            l.t("adds the sense", "新增义项", "新增義項"),
            sense.to_string(),
        ),
        Effect::Removed(sense) => (
            l.t("removes the sense", "删除义项", "刪除義項"),
            sense.to_string(),
        ),
        Effect::Reworded {
            sense,
            correction: change,
        } => (
            l.t("changes", "修改", "修改"),
            format!("{sense}: {}", correction(change, l)),
        ),
        Effect::Unlinked(span) => (l.t("removes the link", "删除连接", "刪除連結"), link(span)),
        Effect::Linked(span) => (l.t("adds the link", "添加连接", "新增連結"), link(span)),
        Effect::Joined(span) => (
            l.t("joins the synsets", "合并同义词集", "合併同義詞集"),
            synsets(span, "+"),
        ),
        Effect::Parted(span) => (
            l.t("parts the synsets", "拆分同义词集", "拆分同義詞集"),
            synsets(span, "/"),
        ),
        Effect::Disputed(span) => (
            l.t("opens a dispute on", "产生分歧：", "產生歧見："),
            link(span),
        ),
        Effect::Cyclic(span) => (
            l.t(
                "holds back, as a cycle,",
                "因循环而暂缓：",
                "因循環而暫緩：",
            ),
            link(span),
        ),
        Effect::Settled(span) => (
            l.t("ends the dispute on", "解决分歧：", "解決歧見："),
            link(span),
        ),
    };
    format!("{verb} {object}")
}

fn synsets(span: &Span, sign: &str) -> String {
    let sources = span.source.lemmas("、");
    let targets = span.target.lemmas("、");
    format!("{{{sources}}} {sign} {{{targets}}}")
}

/// What a verdict on two senses covers, if that is more than they.
pub(super) fn coverage(span: &Span, l: Language) -> Option<String> {
    let pairs = span.pairs();
    let synsets = synsets(span, "→");
    (pairs > 1).then(|| {
        l.t(
            format!("A verdict here is on the whole synsets {synsets}: {pairs} pairs of senses."),
            format!("这里的判断适用于整个同义词集 {synsets}，共 {pairs} 对义项。"),
            format!("這裡的判斷適用於整個同義詞集 {synsets}，共 {pairs} 對義項。"),
        )
    })
}
