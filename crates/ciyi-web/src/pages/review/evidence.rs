//! The other pairs of a card's two words, and the head's place in the hierarchy.

use std::collections::HashMap;

use ciyi::plot::draw_hierarchy;
use ciyi::{IdPair, Linker, Method, Pair, SenseIndex, SensePair, rival_pairs};
use maud::{Markup, html};

use super::card::Card;

/// One for each digit key.
const LISTED: usize = 9;
/// The heat map has at most this many rows and columns, around the pair that is shown.
const WINDOW: usize = 12;
/// Enough of a definition to tell it from the others in a list.
const GLOSS_CHARS: usize = 20;

impl Card<'_> {
    pub fn evidence(&self, linker: &Linker) -> ciyi::Result<Markup> {
        let l = self.l;
        let review = self.review();
        let lexicon = review.lexicon();
        let ranking = linker.rank_pairs(&rival_pairs(lexicon, self.pair), Method::Best)?;
        Ok(html! {
            section.card { h2 { (l.t("Other pairs", "其他义项组合", "其他義項組合")) } (self.ranked(&ranking)) }
            div {
                section.card { h2 { (l.t("Distances", "距离", "距離")) } (self.heat_map(linker)?) }
                section.card.figure {
                    h2 {
                        (l.t("The head's place", "中心词的位置", "中心詞的位置")) " "
                        small { (l.t("new links in red", "红色为新连接", "紅色為新連結")) }
                    }
                    (draw_hierarchy(lexicon, self.shown, |pair| !review.is_imported(pair)))
                }
            }
        })
    }

    fn ranked(&self, ranking: &[Pair]) -> Markup {
        let lexicon = self.review().lexicon();
        let definition = |id| lexicon.sense(id).map_or("", |sense| &sense.definition);
        let shown = self.ids(self.shown);
        html! {
            ol.ranked lang="zh" {
                @for (key, pair) in (1..).zip(ranking.iter().take(LISTED)) {
                    @let ids = IdPair::new(&pair.hyponym, &pair.hypernym);
                    li { a href=(self.here.picking(&ids).url()) data-key=(key) aria-current=[(ids == shown).then_some("true")] {
                        kbd { (key) }
                        span { (definition(&pair.hyponym)) }
                        span { (definition(&pair.hypernym)) }
                        small { (format!("{:.0}%", 100.0 * pair.score.unwrap_or(0.0))) }
                    } }
                }
            }
        }
    }

    /// The senses of an entry that are nearest in it to this one.
    fn window(&self, sense: SenseIndex) -> &[SenseIndex] {
        let lexicon = self.review().lexicon();
        let entry = lexicon.entry(sense);
        let centred = lexicon.place_in_entry(sense).saturating_sub(WINDOW / 2);
        let start = centred.min(entry.len().saturating_sub(WINDOW));
        &entry[start..entry.len().min(start + WINDOW)]
    }

    /// A row for each sense of the word and a column for each of the head's. Darker is nearer.
    fn heat_map(&self, linker: &Linker) -> ciyi::Result<Markup> {
        let lexicon = self.review().lexicon();
        let rows = self.window(self.shown.source);
        let columns = self.window(self.shown.target);
        let measured = linker.rank_pairs(&SensePair::all(rows, columns), Method::Paper)?;
        let distance =
            |pair: &Pair| Some((IdPair::new(&pair.hyponym, &pair.hypernym), pair.distance?));
        let distances: HashMap<_, _> = measured.iter().filter_map(distance).collect();
        let near = distances.values().copied().fold(f32::MAX, f32::min);
        let far = distances.values().copied().fold(0.0, f32::max);
        let heading = |sense: SenseIndex| {
            html! { (lexicon[sense].lemma) sub { (lexicon.place_in_entry(sense) + 1) } }
        };
        let cell = |pair: SensePair| {
            let ids = self.ids(pair);
            let distance = distances.get(&ids);
            let heat = distance.map_or(0, |d| (4.99 * (far - d) / (far - near).max(1e-6)) as u8);
            html! {
                a class={ "heat" (heat) } href=(self.here.picking(&ids).url()) tabindex="-1"
                    title={ (lexicon[pair.source].definition) "\n→ " (lexicon[pair.target].definition) }
                    aria-current=[(pair == self.shown).then_some("true")] {
                    (distance.map_or_else(|| "–".into(), |distance| format!("{distance:.0}")))
                }
            }
        };
        let is_cut = |window: &[SenseIndex]| window.len() < lexicon.entry(window[0]).len();
        Ok(html! {
            .heat { table lang="zh" {
                tr { td {} @for &target in columns { th scope="col" { (heading(target)) } } }
                @for &source in rows {
                    tr {
                        th scope="row" { (heading(source)) }
                        @for &target in columns { td { @if source != target { (cell(SensePair::new(source, target))) } } }
                    }
                }
            } }
            @if is_cut(rows) || is_cut(columns) { (self.any_pair()) }
        })
    }

    /// A form that picks any two senses of the two words.
    fn any_pair(&self) -> Markup {
        let lexicon = self.review().lexicon();
        let url = self.here.picking(&IdPair::new("", "")).url();
        let query = url.split_once('?').map_or("", |(_, query)| query);
        let fields: Vec<(String, String)> = serde_urlencoded::from_str(query).unwrap_or_default();
        let select = |name: &str, label: &str, chosen: SenseIndex| {
            html! {
                select name=(name) aria-label=(label) lang="zh" {
                    @for (number, &sense) in (1..).zip(lexicon.entry(chosen)) {
                        @let gloss: String = lexicon[sense].definition.chars().take(GLOSS_CHARS).collect();
                        option value=(lexicon[sense].id) selected[sense == chosen] { (lexicon[sense].lemma) (number) " " (gloss) }
                    }
                }
            }
        };
        html! {
            form.any action="/review" {
                @for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
                    input type="hidden" name=(name) value=(value);
                }
                (select("hyponym", self.l.t("Word", "词", "詞"), self.shown.source))
                (select("hypernym", self.l.t("Head", "中心词", "中心詞"), self.shown.target))
                button { (self.l.t("Show", "显示", "顯示")) }
            }
        }
    }
}
