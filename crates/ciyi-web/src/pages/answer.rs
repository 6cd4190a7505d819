//! One model's answer to the query: the table and the map.

use std::sync::Arc;

use ciyi::plot::{Caption, MapStyle, cluster_marker, draw_map};
use ciyi::{Map, Model, Near, Neighbour, Unit, pinyin};
use maud::{Markup, html};

use super::layout::thousands;
use super::search::model_label;
use crate::access::Private;
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;
use crate::view::{DEFAULT_WORDS, View};

/// An analogy has three. The senses of many more would bury the page.
const TERMS_WITH_SENSES: usize = 4;

pub(crate) struct Answer<'a> {
    view: &'a View,
    model: Arc<Model>,
    pub near: Near,
    map: Map,
}

impl<'a> Answer<'a> {
    pub fn new(app: &App, view: &'a View, model: Option<&str>) -> Result<Self, Failure> {
        let model = app.explorer.model(model)?;
        let near = view.near(app, &model, DEFAULT_WORDS)?;
        app.job.check()?;
        let map = model.map(&near, view.dimensions())?;
        Ok(Self {
            view,
            model,
            near,
            map,
        })
    }

    pub fn cluster(&self, id: u32) -> Option<usize> {
        self.map.cluster_of(id)
    }

    fn is_pinyin(&self) -> bool {
        self.model.info().unit == Unit::Pinyin
    }

    /// A word as the page writes it.
    fn label(&self, id: u32) -> String {
        let word = self.model.word(id);
        if self.is_pinyin() {
            pinyin::with_marks(word)
        } else {
            self.view.show(word)
        }
    }

    /// What stands beside a word: its pinyin or, beside pinyin, the words that it stands for.
    pub fn gloss(&self, id: u32) -> String {
        if self.is_pinyin() {
            return self
                .model
                .stands_for(id)
                .map(|word| self.view.show(word))
                .collect::<Vec<_>>()
                .join(" ");
        }
        self.model.marked_reading(id).unwrap_or_default()
    }

    /// The words whose senses belong on the page.
    pub fn words_for_wordnet(&self) -> Vec<String> {
        let terms = self.near.terms.iter().take(TERMS_WITH_SENSES);
        terms.map(|term| self.model.headword(term).into()).collect()
    }

    pub fn draw(&self, size: [f32; 2], l: Language, with_links: bool) -> Markup {
        let style = MapStyle {
            size,
            camera: self.view.camera(),
            title: self.view.query(),
            legend: l.t("4th dimension", "第四维", "第四維"),
        };
        draw_map(&self.map, &style, |id| Caption {
            text: self.label(id),
            link: with_links.then(|| self.view.follow(&self.model, id)),
        })
    }

    pub(super) fn render(&self, app: &App, l: Language, compared: bool) -> Markup {
        let name = &self.model.info().name;
        html! {
            section.answer {
                (self.heading(l, compared))
                .card.words {
                    .bar {
                        h2 { (l.t("Nearest words", "最接近的词", "最接近的詞")) }
                        a.tool href=(self.view.url("/table.csv", |view| view.model = Some(name.clone()))) download { "CSV" }
                        @if app.rights.allow(Private::Downloads) {
                            a.tool href={ "/api/models/" (name) "/vectors.txt" } download title="word2vec" { (l.t("Model", "模型", "模型")) }
                        }
                    }
                    (self.table(l))
                }
                (self.figure(l))
            }
        }
    }

    fn heading(&self, l: Language, compared: bool) -> Markup {
        let Near {
            terms,
            pair_closeness,
            ..
        } = &self.near;
        let label = |term: &ciyi::Term| {
            term.id
                .map_or_else(|| self.view.show(&term.word), |id| self.label(id))
        };
        let others = |term: &ciyi::Term| -> Vec<_> {
            self.model
                .homophones(&term.typed)
                .filter(|&id| Some(id) != term.id)
                .take(8)
                .collect()
        };
        html! {
            header.query {
                h1 lang="zh" {
                    @for (i, term) in terms.iter().enumerate() {
                        @if term.negative { span.sign { "−" } } @else if i > 0 { span.sign { "+" } }
                        span.term {
                            (label(term))
                            @if let Some(id) = term.id { small { (self.gloss(id)) } } @else {
                                small.estimated { (l.t("not in this model: estimated by BERT", "模型未收录，由 BERT 估计", "模型未收錄，由 BERT 估計")) }
                            }
                        }
                    }
                }
                @if compared { span.tag { (model_label(&self.model.info().name, l)) } }
                @if let ([a, b, ..], Some(closeness)) = (&terms[..], pair_closeness) {
                    @let (a, b) = (label(a), label(b));
                    p.pair {
                        (l.t(format!("Closeness of {a} and {b}: "), format!("{a}与{b}的接近度："), format!("{a}與{b}的接近度：")))
                        strong { (format!("{closeness:.3}")) }
                    }
                }
                @for (term, others) in terms.iter().map(|term| (term, others(term))).filter(|(_, others)| !others.is_empty()) {
                    p.chips {
                        span { (l.t("Also read so:", "同音词：", "同音詞：")) }
                        @for id in others {
                            a href=(self.view.search(&self.view.query().replacen(&term.typed, self.model.word(id), 1))) { (self.label(id)) }
                        }
                    }
                }
            }
        }
    }

    fn table(&self, l: Language) -> Markup {
        let has_counts = self.model.count(0).is_some();
        let row = |Neighbour {
                       id,
                       closeness,
                       count,
                       ..
                   }: &Neighbour| {
            let written = self.view.show(self.model.written(*id));
            let site = |address: &str, key: &str| {
                format!(
                    "https://{address}?{}",
                    serde_urlencoded::to_string([(key, &written)]).unwrap_or_default()
                )
            };
            html! {
                tr.itself[Some(*id) == self.near.terms[0].id] {
                    td.number { (format!("{closeness:.3}")) }
                    td.cluster {
                        @if let Some(cluster) = self.cluster(*id) {
                            span role="img" aria-label={ (l.t("Group ", "组 ", "組 ")) (cluster + 1) } { (cluster_marker(cluster)) }
                        }
                    }
                    td.word lang="zh" { a href=(self.view.follow(&self.model, *id)) { (self.label(*id)) } " " small { (self.gloss(*id)) } }
                    @if has_counts { td.number { (thousands(count.unwrap_or(0))) } }
                    td.sites {
                        a href=(site("www.google.com/search", "q")) rel="noreferrer" target="_blank" title="Google" { "G" }
                        a href=(site("www.baidu.com/s", "wd")) rel="noreferrer" target="_blank" title="Baidu 百度" { "百" }
                        a href=(site("en.wiktionary.org/w/index.php", "search")) rel="noreferrer" target="_blank" title="Wiktionary" { "W" }
                    }
                }
            }
        };
        let closeness = l.t(
            "0 is the same word, and 1 an unrelated one",
            "0 表示同一个词，1 表示无关",
            "0 表示同一個詞，1 表示無關",
        );
        html! {
            .scroll tabindex="0" {
                table.neighbours {
                    thead { tr {
                        th.number title=(closeness) { (l.t("Closeness", "接近度", "接近度")) }
                        th colspan="2" { (l.t("Word", "词", "詞")) }
                        @if has_counts { th.number { (l.t("Count", "频次", "頻次")) } }
                        th.sites { (l.t("Look up", "查询", "查詢")) }
                    } }
                    tbody { @for neighbour in &self.near.neighbours { (row(neighbour)) } }
                }
            }
            p.hint { (closeness) }
        }
    }

    fn figure(&self, l: Language) -> Markup {
        let side =
            serde_urlencoded::to_string([("side", &self.model.info().name)]).unwrap_or_default();
        let source = format!("{}&{side}", self.view.url("/map.svg", |_| {}));
        let members = |cluster| {
            self.map
                .points
                .iter()
                .filter(move |p| p.cluster == Some(cluster))
                .filter_map(|p| p.id)
        };
        let hint = match self.map.dimensions {
            2 => l.t(
                "Drag to move, + and − to zoom. Click a word to go there.",
                "拖动可平移，+ 和 − 可缩放。点击词语即可查看。",
                "拖曳可平移，+ 和 − 可縮放。點選詞語即可查看。",
            ),
            _ => l.t(
                "Drag or use the arrow keys to rotate, + and − to zoom. Click a word to go there.",
                "拖动或用方向键旋转，+ 和 − 可缩放。点击词语即可查看。",
                "拖曳或用方向鍵旋轉，+ 和 − 可縮放。點選詞語即可查看。",
            ),
        };
        html! {
            figure.card.map data-source=(source) {
                .bar {
                    h2 title="ISOMAP" { (l.t("Map", "语义地图", "語意地圖")) }
                    nav.segments aria-label=(l.t("Dimensions", "维数", "維度")) {
                        @for dimensions in 2..=4 {
                            a href=(self.view.url("/", |view| (view.dimensions, view.camera) = (Some(dimensions), None)))
                                aria-current=[(dimensions == self.map.dimensions).then_some("true")] { (dimensions) "D" }
                        }
                    }
                    button.tool type="button" data-zoom="1.3" aria-label=(l.t("Zoom in", "放大", "放大")) { "+" }
                    button.tool type="button" data-zoom="0.77" aria-label=(l.t("Zoom out", "缩小", "縮小")) { "−" }
                    a.tool data-save="svg" href=(source) download { "SVG" }
                    button.tool type="button" data-save="png" { "PNG" }
                }
                .picture tabindex="0" lang="zh" { (self.draw([680.0, 520.0], l, true)) }
                figcaption {
                    ul.clusters lang="zh" {
                        @for cluster in (0..).take_while(|&cluster| members(cluster).next().is_some()) {
                            li { (cluster_marker(cluster)) (members(cluster).take(3).map(|id| self.label(id)).collect::<Vec<_>>().join(" · ")) }
                        }
                    }
                    p.hint { (hint) }
                }
            }
        }
    }
}
