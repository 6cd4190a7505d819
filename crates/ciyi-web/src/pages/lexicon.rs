//! Which lexicon a page is about, and whether its sense vectors are up to date.

use maud::{Markup, html};

use super::layout::{Layout, notice, thousands};
use crate::app::App;
use crate::language::Language;
use crate::view::address;

/// A command to run on the server's lexicon.
pub(super) fn command(app: &App, command: &str) -> Markup {
    html! { code { (command) (app.explorer.workspace().needed_lexicon_flag()) } }
}

/// The lexicon's name, if the workspace has others.
pub(super) fn name(app: &App, l: Language) -> Markup {
    let workspace = app.explorer.workspace();
    let has_others = workspace.lexicon_names().is_ok_and(|names| names.len() > 1);
    html! {
        @if has_others && let Ok(name) = workspace.lexicon_name() {
            p #lexicon.hint { (l.t("Lexicon: ", "词库：", "詞庫：")) strong { (name) } }
        }
    }
}

/// For a page that uses sense vectors: the name, and a reminder if some of them are out of date.
pub(super) fn state(app: &App, l: Language) -> Markup {
    // The page itself says why, if the lexicon or its vectors cannot be read.
    let outdated = app.explorer.outdated_senses();
    let count = outdated.map_or(0, |senses| senses.len() as u64);
    html! {
        (name(app, l))
        @if count > 0 {
            p #outdated {
                (l.t("Senses added or reworded since their vectors were built: ", "义项向量生成后新增或修改的义项：", "義項向量產生後新增或修改的義項："))
                strong { (thousands(count)) } (l.t(". ", "。", "。"))
                @if app.rights.is_owner() {
                    (l.t("To update the vectors, run ", "要更新向量，请运行 ", "要更新向量，請執行 "))
                    (command(app, "ciyi senses build"))
                } @else {
                    (l.t("The server's owner can update the vectors.", "服务器的管理员可以更新向量。", "伺服器的管理員可以更新向量。"))
                }
            }
        }
    }
}

/// How to choose a lexicon, if the workspace has several and the server was told of none.
pub(super) fn choice(app: &App, l: Language) -> Option<Markup> {
    let workspace = app.explorer.workspace();
    if workspace.lexicon_name().is_ok() {
        return None;
    }
    let names = workspace.lexicon_names().ok()?;
    let heading = l.t("No lexicon is chosen", "尚未选择词库", "尚未選擇詞庫");
    let body = html! {
        @if app.rights.is_owner() {
            p { (l.t("This workspace has several. Start the server again with one of them:", "这个工作区有多个词库，请指定其中一个，重新启动服务器：", "這個工作區有多個詞庫，請指定其中一個，重新啟動伺服器：")) }
            @for name in names { p { code { "ciyi serve --lexicon " (name) } } }
        } @else {
            p { (l.t("This server has several. Ask its owner to choose one.", "这台服务器有多个词库，请联系它的管理员选择一个。", "這台伺服器有多個詞庫，請聯絡它的管理員選擇一個。")) }
        }
    };
    Some(notice(heading, body))
}

/// That, in the place of a page that needs a lexicon.
pub(super) fn choice_page(app: &App, layout: Layout) -> Option<Markup> {
    let l = layout.language;
    let in_language = |other: Language| address("", [("lang", other.tag())]);
    Some(layout.page(l.t("Lexicon", "词库", "詞庫"), in_language, choice(app, l)?))
}
