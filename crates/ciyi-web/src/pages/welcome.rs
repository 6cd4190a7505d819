//! The page before any query.

use ciyi::{Filter, Model, ModelInfo, Unit};
use maud::{Markup, html};

use super::layout::{notice, thousands};
use super::search::model_label;
use crate::access::Private;
use crate::app::App;
use crate::language::Language;
use crate::view::View;

pub(super) fn no_models(l: Language) -> Markup {
    let body = html! {
        p { (l.t("Run one of these in a terminal, and then load this page again.", "请在终端运行以下任一命令，然后刷新本页。", "請在終端機執行以下任一指令，然後重新載入本頁。")) }
        dl.commands {
            dt { code { "ciyi train CORPUS" } } dd { (l.t("learns from your own Chinese text", "用你自己的中文语料训练", "用你自己的中文語料訓練")) }
            dt { code { "ciyi fetch wikipedia" } } dd { (l.t("downloads text to learn from", "下载可供训练的语料", "下載可供訓練的語料")) }
            dt { code { "ciyi vectors distil" } } dd { (l.t("builds a model from BERT, with no text", "不用语料，直接由 BERT 生成模型", "不用語料，直接由 BERT 產生模型")) }
        }
    };
    notice(
        l.t(
            "There is no word model here yet",
            "这里还没有词向量模型",
            "這裡還沒有詞向量模型",
        ),
        body,
    )
}

pub(super) fn page(app: &App, view: &View, models: &[ModelInfo], l: Language) -> Markup {
    let Ok(model) = app.explorer.model(view.model.as_deref()) else {
        return no_models(l);
    };
    let kinds = [
        (
            l.t("Find near words", "找近义词", "找近義詞"),
            l.t(
                "Type a word in either script, or in pinyin.",
                "输入简体、繁体或拼音都可以。",
                "輸入繁體、簡體或拼音都可以。",
            ),
        ),
        (
            l.t("Compare words", "比较几个词", "比較幾個詞"),
            l.t(
                "See how close two words are, and what lies between them.",
                "看两个词有多接近，以及它们之间有哪些词。",
                "看兩個詞有多接近，以及它們之間有哪些詞。",
            ),
        ),
        (
            l.t("Add and subtract", "词语加减", "詞語加減"),
            l.t(
                "What is to France as tea is to China?",
                "茶之于中国，犹如什么之于法国？",
                "茶之於中國，猶如什麼之於法國？",
            ),
        ),
    ];
    html! {
        section.welcome {
            @for ((heading, text), queries) in kinds.into_iter().zip(examples(&model)) {
                .card {
                    h2 { (heading) } p { (text) }
                    p.chips lang="zh" { @for query in queries.iter().map(|query| view.show(query)) { a href=(view.search(&query)) { (query) } } }
                }
            }
        }
        section.card.models {
            h2 { (l.t("Models", "模型", "模型")) }
            table { tbody { @for model in models {
                tr {
                    th scope="row" { (model_label(&model.name, l)) }
                    td.number { (thousands(model.words as u64)) " × " (model.dim) }
                    td { @if app.rights.allow(Private::Downloads) {
                        a href={ "/api/models/" (model.name) "/vectors.txt" } download { (l.t("Download (word2vec text)", "下载（word2vec 文本）", "下載（word2vec 文字檔）")) }
                    } }
                }
            } } }
        }
    }
}

/// Single words, pairs and sums that this model can answer: the paper's, or else its own words.
fn examples(model: &Model) -> [Vec<String>; 3] {
    let chosen: [&[&str]; 3] = match model.info().unit {
        Unit::Word => [
            &["啤酒", "龙", "钢琴", "高兴", "书店"],
            &["斯洛伐克 捷克", "老师 学生", "咖啡 茶"],
            &["茶 + 法国 − 中国", "皇帝 − 他 + 她"],
        ],
        Unit::Char => [
            &["斯", "龙", "茶", "红"],
            &["江 河", "春 秋"],
            &["父 − 男 + 女"],
        ],
        Unit::Pinyin => [
            &["pi2jiu3", "long2", "gang1qin2"],
            &["lao3shi1 xue2sheng1"],
            &["cha2 + fa3guo2 − zhong1guo2"],
        ],
    };
    let words = model.info().words as u32;
    let [a, b, c] = [1, 2, 3].map(|i| format!("\"{}\"", model.word((words / 50 + i) % words)));
    let own = [
        a.trim_matches('"').into(),
        format!("{a} {b}"),
        format!("{a} + {b} − {c}"),
    ];
    let works = |query: &String| model.near(query, 0, &Filter::default()).is_ok();
    // Asking for each term first spares the search for other spellings of a missing one.
    let has_terms = |query: &&&str| {
        query
            .split([' ', '+', '−'])
            .all(|t| t.is_empty() || model.find(t).is_some())
    };
    [0, 1, 2].map(|kind| {
        let known: Vec<_> = chosen[kind]
            .iter()
            .filter(has_terms)
            .map(|&query| query.into())
            .collect();
        if known.is_empty() {
            Some(own[kind].clone()).filter(works).into_iter().collect()
        } else {
            known
        }
    })
}
