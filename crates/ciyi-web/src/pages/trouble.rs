//! Failures, as a page and in one.

use axum::http::{HeaderMap, StatusCode, Uri};
use maud::{Markup, html};

use super::layout::{Layout, Section, notice};
use crate::access::Rights;
use crate::failure::Failure;
use crate::language::Language;
use crate::view::{address, parameters};

/// Every failure that a page shows goes through here.
pub(super) fn explain(failure: &Failure, rights: &Rights, l: Language) -> Markup {
    let sentence = failure.sentence(rights, l) + l.t(".", "。", "。");
    html! { span.failure { (with_code(&sentence)) } }
}

/// Messages put commands between backticks.
fn with_code(text: &str) -> Markup {
    let parts = text.split('`');
    if parts.clone().count().is_multiple_of(2) {
        return html! { (text) };
    }
    let is_code = [false, true].into_iter().cycle();
    html! { @for (part, is_code) in parts.zip(is_code) { @if is_code { code { (part) } } @else { (part) } } }
}

/// In the place of what could not be shown.
pub(super) fn nothing_to_show(failure: &Failure, rights: &Rights, l: Language) -> Markup {
    let heading = l.t(
        "There is nothing to show",
        "没有可显示的内容",
        "沒有可顯示的內容",
    );
    notice(heading, html! { p { (explain(failure, rights, l)) } })
}

/// On a form that has come back.
pub(super) fn refusal(failure: &Failure, rights: &Rights, l: Language) -> Markup {
    let heading = l.t("Nothing was changed", "没有做任何改动", "沒有做任何更動");
    notice(heading, html! { p { (explain(failure, rights, l)) } })
}

/// In the place of a whole page.
pub(crate) fn page(failure: &Failure, rights: &Rights, uri: &Uri, headers: &HeaderMap) -> Markup {
    // The other parameters may be what failed, so each is taken as text.
    let mut parameters = parameters(uri);
    let chosen = parameters.iter().find(|(name, _)| name == "lang");
    let chosen = chosen.and_then(|(_, tag)| Language::of_tag(tag));
    parameters.retain(|(name, _)| name != "lang" && name != "token");
    let layout = Layout::new(headers, chosen, Section::None, rights);
    let l = layout.language;
    let heading = match failure.status() {
        StatusCode::UNAUTHORIZED => l.t("This is private", "此内容不公开", "此內容不公開"),
        StatusCode::FORBIDDEN => l.t("This is not allowed", "没有权限", "沒有權限"),
        StatusCode::NOT_FOUND => l.t("Not found", "没有找到", "找不到"),
        StatusCode::SERVICE_UNAVAILABLE => l.t("Not just now", "暂时无法处理", "暫時無法處理"),
        status if status.is_client_error() => l.t("The request is wrong", "请求有误", "請求有誤"),
        _ => l.t("Something went wrong", "出错了", "發生錯誤"),
    };
    let start = address("/", [("lang", chosen.map(Language::tag))]);
    let body = html! {
        p { (explain(failure, rights, l)) }
        p.chips { a href=(start) { (l.t("Go to the start", "回到首页", "回到首頁")) } }
    };
    // With no path, since that of a page that does not exist could name another site.
    let in_language = |other: Language| {
        let language = ("lang".into(), other.tag().into());
        address("", [&parameters[..], &[language]].concat())
    };
    layout.page(heading, in_language, notice(heading, body))
}
