use serde_json::json;

use crate::support::Sandbox;

#[test]
fn each_line_gives_a_line_of_tokens() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "茶酒水\n");
    let cases = [
        (
            "",
            "我用ｑｑ聊天\r\n\r\n頭髮，T恤",
            "我 用 QQ 聊天\n\n头发 , T恤\n",
        ),
        ("--keep-script", "頭髮", "頭髮\n"),
        ("--unit char", "A片 2B", "A 片 2B\n"),
        ("--unit pinyin", "銀行 女兒", "yin2hang2 nv3er2\n"),
        ("--user-dict words.txt", "我的茶酒水", "我 的 茶酒水\n"),
    ];
    for (flags, text, tokens) in cases {
        assert_eq!(sandbox.pipe(&format!("segment {flags}"), text), tokens);
    }
}

#[test]
fn json_offsets_count_the_characters_of_the_input() {
    let sandbox = Sandbox::new();
    sandbox.write("text.txt", "😀 銀行ａ１\n\n");
    let tokens = json!([
        {"token": "😀", "start": 0, "end": 1, "pinyin": []},
        {"token": "银行", "start": 2, "end": 4, "pinyin": ["yin2", "hang2"]},
        {"token": "A1", "start": 4, "end": 6, "pinyin": []},
    ]);
    assert_eq!(sandbox.json_lines("segment text.txt"), json!([tokens, []]));
}

#[test]
fn threads_keep_the_order_of_lines() {
    let sandbox = Sandbox::new();
    let text: String = (0..20_000).map(|n| format!("{n:040}\n")).collect();
    sandbox.write("text.txt", &text);
    assert!(sandbox.ok("segment text.txt --unit char --threads 3") == text);
}

#[test]
fn unreadable_lines_are_named_decoded_or_left_blank() {
    let sandbox = Sandbox::new();
    sandbox.write("gb.txt", b"a\n\xB2\xE8\nb\n");
    let command = "segment gb.txt --unit char";
    sandbox.fails(command, &["gb.txt, line 2", "--encoding"]);
    for (flag, tokens) in [
        ("--encoding gb18030", "A\n茶\nB\n"),
        ("--skip-invalid", "A\n\nB\n"),
    ] {
        assert_eq!(sandbox.ok(&format!("{command} {flag}")), tokens);
    }
}
