//! What is around every page.

use axum::http::HeaderMap;
use maud::{DOCTYPE, Markup, html};

use crate::access::{Private, Rights, cookie};
use crate::language::Language;

/// A part of the app.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Explore,
    Tag,
    Review,
    Discover,
    Report,
    /// For a page that says why another cannot be shown.
    None,
}

/// The reader's choices that hold across pages.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub language: Language,
    theme: Option<&'static str>,
    section: Section,
    shows_wordnet: bool,
    shows_corpus: bool,
}

impl Layout {
    pub fn new(
        headers: &HeaderMap,
        language: Option<Language>,
        section: Section,
        rights: &Rights,
    ) -> Self {
        Self {
            section,
            shows_wordnet: rights.allow(Private::Wordnet),
            shows_corpus: rights.allow(Private::Corpus),
            language: language.unwrap_or_else(|| Language::of_browser(headers)),
            theme: ["light", "dark"]
                .into_iter()
                .find(|&theme| cookie(headers, "ciyi-theme") == Some(theme)),
        }
    }

    /// `in_language` gives this page's address in another language.
    pub fn page(
        self,
        title: &str,
        in_language: impl Fn(Language) -> String,
        content: Markup,
    ) -> Markup {
        let l = self.language;
        let sections = [
            (Section::Explore, "/", l.t("Explore", "探索", "探索")),
            (Section::Tag, "/tag", l.t("Which sense?", "辨义", "辨義")),
            (Section::Review, "/review", l.t("Review", "审核", "審核")),
            (
                Section::Discover,
                "/discover",
                l.t("New words", "新词", "新詞"),
            ),
            (
                Section::Report,
                "/report",
                l.t("Accuracy", "准确率", "準確率"),
            ),
        ];
        let is_open =
            |section| self.shows_wordnet && (section != Section::Discover || self.shows_corpus);
        html! {
            (DOCTYPE)
            html lang=(l.tag()) data-theme=[self.theme] {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { @if !title.is_empty() { (title) " · " } "ciyi " (l.t("词义", "词义", "詞義")) }
                    link rel="icon" href="/assets/icon.svg";
                    link rel="stylesheet" href="/assets/style.css";
                    script type="module" src="/assets/main.js" {}
                }
                body {
                    header.top {
                        a.brand href="/" { span.seal { (l.t("词义", "词义", "詞義")) } "ciyi" }
                        nav.sections {
                            @for (section, path, label) in sections.into_iter().filter(|&(section, ..)| is_open(section)) {
                                a href=(path) aria-current=[(section == self.section).then_some("page")] { (label) }
                            }
                        }
                        nav #languages.segments data-part aria-label=(l.t("Language", "界面语言", "介面語言")) {
                            @for other in Language::ALL {
                                a href=(in_language(other)) lang=(other.tag()) data-language=(other.tag())
                                    aria-current=[(other == l).then_some("true")] { (other.t("EN", "简体", "繁體")) }
                            }
                        }
                        button #theme.quiet type="button" aria-label=(l.t("Light or dark", "浅色或深色", "淺色或深色")) { "◐" }
                    }
                    main { (content) }
                    footer {
                        (l.t("After Garabík (2021) and Tseng and Hsieh (2019).", "方法依据 Garabík (2021) 与 Tseng、Hsieh (2019)。", "方法依據 Garabík (2021) 與 Tseng、Hsieh (2019)。"))
                        " " a href="/api/openapi.json" { "API" }
                    }
                }
            }
        }
    }
}

/// A message that says what happened and what to do.
pub(super) fn notice(heading: &str, body: Markup) -> Markup {
    html! { section.card.notice role="status" { h2 { (heading) } (body) } }
}

/// A count with commas between thousands.
pub(super) fn thousands(n: u64) -> String {
    match n {
        0..1000 => n.to_string(),
        _ => format!("{},{:03}", thousands(n / 1000), n % 1000),
    }
}
