//! Tokens, scripts and readings.

use ciyi_text::{
    Segmenter, Tokens, Unit, UserWord, normalize, normalize_keeping_script, spellings,
};
use proptest::prelude::*;

fn check(segmenter: &Segmenter, unit: Unit, cases: &[(&str, &str)]) {
    let wrong: Vec<_> = (cases.iter())
        .map(|&(line, expected)| (segmenter.segment(line, unit).join(" "), expected))
        .filter(|(found, expected)| found != expected)
        .collect();
    assert!(wrong.is_empty(), "found, expected: {wrong:#?}");
}

#[test]
fn words_follow_the_paper() {
    let cases = [
        ("你好！！", "你好 ! !"),
        ("我用QQ聊天", "我 用 QQ 聊天"),
        ("我用ｑｑ聊天", "我 用 QQ 聊天"),
        ("2008年有2B铅笔", "2008 年 有 2B 铅笔"),
        ("型号ＡＢ１２已停产", "型号 AB12 已 停产"),
        ("涨了3.5%，共1,200人", "涨 了 3.5 % , 共 1,200 人"),
        ("有100，200和１，２００", "有 100 , 200 和 1,200"),
        ("New\u{a0}York\u{3000}cafe\u{301}", "NEW YORK CAFÉ"),
        ("学\u{200b}校", "学校"),
        ("周末去爬山🙋你来吗", "周末 去 爬山 🙋 你 来 吗"),
        ("家👨‍👩‍👧好👍🏽🇨🇳🇫🇷", "家 👨‍👩‍👧 好 👍🏽 🇨🇳 🇫🇷"),
    ];
    check(&Segmenter::default(), Unit::Word, &cases);
}

#[test]
fn lettered_words_stay_whole_unless_they_break_a_word() {
    let cases = [
        ("A片", "A片"),
        ("他是二b", "他 是 二B"),
        ("你这个傻B", "你 这个 傻B"),
        ("这件T恤很好看", "这件 T恤 很 好看"),
        ("去唱卡拉ＯＫ吧", "去 唱 卡拉OK 吧"),
        ("A股市场", "A股 市场"),
        ("B超过了A", "B 超过 了 A"),
        ("第二B组", "第二 B 组"),
        ("DNA片段", "DNA 片段"),
        ("維生素C", "维生素C"),
    ];
    check(&Segmenter::default(), Unit::Word, &cases);
}

#[test]
fn characters_split_han_from_letters() {
    let cases = [
        ("A片和2B", "A 片 和 2B"),
        ("𠮷野家\u{30EDE}", "𠮷 野 家 \u{30EDE}"),
        ("乾隆", "乾 隆"),
    ];
    check(&Segmenter::default(), Unit::Char, &cases);
}

#[test]
fn conversion_damages_no_word() {
    let cases = [
        ("乾隆", "乾隆"),
        ("乾燥", "干燥"),
        ("著名", "著名"),
        ("看著", "看着"),
        ("頭髮", "头发"),
        ("發展", "发展"),
        ("原著", "原著"),
        ("他拿著名片", "他 拿 着 名片"),
        ("拿著書", "拿 着 书"),
        ("他是著名作家", "他 是 著名 作家"),
        ("他看著著名的畫", "他 看着 著名 的 画"),
        ("計畫", "计划"),
        ("反覆覆蓋", "反复 覆盖"),
        ("瞭解", "了解"),
        ("瞭望", "瞭望"),
        ("姓沈的很沈默", "姓 沈 的 很 沉默"),
        ("什么", "什么"),
        ("什麼", "什么"),
        ("鲁迅著", "鲁迅 著"),
        ("你還記得我們的學校嗎", "你 还 记得 我们 的 学校 吗"),
    ];
    check(&Segmenter::default(), Unit::Word, &cases);
    let kept = [("你還記得我們的學校嗎", "你 還 記得 我們 的 學校 嗎")];
    check(&Segmenter::new(&[], true), Unit::Word, &kept);
    assert_eq!(spellings("乾"), ["干", "乾"]);
}

#[test]
fn pinyin_reads_by_word() {
    let cases = [
        ("啤酒", "pi2jiu3"),
        ("銀行，行走", "yin2hang2 , xing2zou3"),
        ("绿色的T恤", "lv4se4 de5 Txu4"),
        ("一个不是", "yi1 ge4 bu4shi4"),
        ("区", "qu1"),
    ];
    check(&Segmenter::new(&[], true), Unit::Pinyin, &cases);
}

#[test]
fn user_words_work_in_either_script_and_with_any_characters() {
    let lines = ["雲端書房", "c++ 5 n", "𠮷野家 nz", "COVID-19", "打call"];
    let words: Vec<UserWord> = lines.iter().map(|line| line.parse().unwrap()).collect();
    let cases = [
        ("在云端书房学C++", "在 云端书房 学 C++"),
        ("去𠮷野家打call", "去 𠮷野家 打CALL"),
        ("covid-19和covid-199", "COVID-19 和 COVID - 199"),
    ];
    check(&Segmenter::new(&words, false), Unit::Word, &cases);
    assert!("New York".parse::<UserWord>().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tokens_tile_the_line(line in "([乾著髮學中国T恤卡拉OKａe１2.,， +𠮷🙋\u{200b}\u{200d}\u{301}\u{2F800}\u{F900}]|.){0,24}") {
        let words = ["K+".parse().unwrap(), "𠮷中".parse().unwrap()];
        let mut tokens = Tokens::default();
        for unit in [Unit::Word, Unit::Char] {
            Segmenter::new(&words[..], true).split(&line, unit, &mut tokens);
            let (mut done, mut simplified) = (0, String::new());
            for token in tokens.iter() {
                prop_assert_eq!(normalize(&line[done..token.source.start]).replace(' ', ""), "");
                prop_assert_eq!(normalize_keeping_script(&line[token.source.clone()]), token.text);
                simplified.push_str(token.simplified);
                done = token.source.end;
            }
            prop_assert_eq!(normalize(&line[done..]).replace(' ', ""), "");
            prop_assert_eq!(simplified, normalize(&line).replace(' ', ""));
        }
    }
}

#[test]
fn phrases_and_counts_are_cut_but_idioms_names_and_users_words_are_not() {
    let cases = [
        ("经济社会", "经济 社会"),
        ("三个人", "三 个 人"),
        ("龙争虎斗", "龙争虎斗"),
        ("斯洛伐克", "斯洛伐克"),
    ];
    check(&Segmenter::default(), Unit::Word, &cases);
    let own = Segmenter::new(&["經濟社會".parse().unwrap()], false);
    check(&own, Unit::Word, &[("经济社会", "经济社会")]);
}
