//! The search box, the switch between models, and the options.

use ciyi::{MAX_QUERY_CHARS, ModelInfo, Script};
use maud::{Markup, html};

use super::layout::thousands;
use crate::language::Language;
use crate::view::{DEFAULT_WORDS, MAX_LIST_CHARS, View};

/// A model's name for people.
pub(super) fn model_label(name: &str, l: Language) -> &str {
    match name {
        "word" => l.t("Words", "词", "詞"),
        "char" => l.t("Characters", "字", "字"),
        "pinyin" => l.t("Pinyin", "拼音", "拼音"),
        "bert" => "BERT",
        "blend" => l.t("Blend", "混合", "混合"),
        _ => name,
    }
}

pub(super) fn form(view: &View, models: &[ModelInfo], current: &str, l: Language) -> Markup {
    let placeholder = l.t(
        "A word, pinyin, or 茶 + 法国 − 中国",
        "词、拼音，或 茶 + 法国 − 中国",
        "詞、拼音，或 茶 + 法國 − 中國",
    );
    let search = l.t("Search", "搜索", "搜尋");
    let scripts = [
        (Script::Simplified, "simplified", "简"),
        (Script::Traditional, "traditional", "繁"),
    ];
    let limited = view.top.is_some() || view.only.is_some() || view.hide.is_some();
    html! {
        form #search action="/" role="search" {
            .box {
                input #q name="q" value=(view.query()) placeholder=(placeholder) aria-label=(search) maxlength=(MAX_QUERY_CHARS)
                    autocomplete="off" autocapitalize="off" spellcheck="false" autofocus[view.q.is_none()] lang="zh"
                    role="combobox" aria-autocomplete="list" aria-expanded="false" aria-controls="completions";
                ul #completions role="listbox" hidden {}
                button.primary { (search) }
            }
            .switches {
                @if !models.is_empty() {
                    input type="hidden" name="model" value=(current);
                    nav #models.segments aria-label=(l.t("Model", "模型", "模型")) {
                        @for model in models {
                            a href=(view.url("/", |view| (view.model, view.camera) = (Some(model.name.clone()), None)))
                                aria-current=[(model.name == current).then_some("true")] { (model_label(&model.name, l)) }
                        }
                    }
                }
                nav #scripts.segments aria-label=(l.t("Script of the words", "词的字体", "詞的字體")) {
                    @for (script, name, label) in scripts {
                        @if view.script == Some(script) { input type="hidden" name="script" value=(name); }
                        a href=(view.url("/", |view| view.script = Some(script)))
                            title=(if name == "simplified" { l.t("Simplified", "简体", "簡體") } else { l.t("Traditional", "繁体", "繁體") })
                            aria-current=[(view.script == Some(script)).then_some("true")] { (label) }
                    }
                }
                details #options open[limited] {
                    summary { (l.t("Options", "选项", "選項")) }
                    (options(view, models, l))
                }
            }
            @if let Some(dimensions) = view.dimensions { input type="hidden" name="dimensions" value=(dimensions); }
            @if let Some(language) = view.lang { input type="hidden" name="lang" value=(language.tag()); }
        }
    }
}

fn options(view: &View, models: &[ModelInfo], l: Language) -> Markup {
    // A number from a typed address stays among the choices.
    let numbers = |choices: &[usize], chosen: Option<usize>| {
        let choices = choices
            .iter()
            .copied()
            .chain(chosen.filter(|n| !choices.contains(n)));
        html! { @for n in choices { option value=(n) selected[chosen == Some(n)] { (thousands(n as u64)) } } }
    };
    let list = |name: &str, label: &str, words: &Option<String>| {
        html! {
            label.wide { (label) textarea name=(name) rows="2" maxlength=(MAX_LIST_CHARS) lang="zh" { (words.as_deref().unwrap_or_default()) } }
        }
    };
    html! {
        .fields.card {
            label {
                (l.t("How many words", "显示词数", "顯示詞數"))
                select name="n" { (numbers(&[10, 20, DEFAULT_WORDS, 100, 200], view.n.or(Some(DEFAULT_WORDS)))) }
            }
            label {
                (l.t("Only the most frequent", "只看最常用的词", "只看最常用的詞"))
                select name="top" { option value="" { (l.t("All words", "全部", "全部")) } (numbers(&[1000, 3000, 5000, 10_000, 30_000], view.top)) }
            }
            label {
                (l.t("Compare with", "对比模型", "對照模型"))
                select name="versus" {
                    option value="" { "–" }
                    @for model in models {
                        option value=(model.name) selected[view.versus.as_ref() == Some(&model.name)] { (model_label(&model.name, l)) }
                    }
                }
            }
            (list("only", l.t("Only my word list (paste it here)", "只看我的词表（粘贴在这里）", "只看我的詞表（貼在這裡）"), &view.only))
            (list("hide", l.t("Hide these words", "隐藏这些词", "隱藏這些詞"), &view.hide))
            button { (l.t("Apply", "应用", "套用")) }
        }
    }
}
