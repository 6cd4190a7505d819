//! Each failure in each language.

use ciyi::{Error, MAX_QUERY_CHARS};

use super::{Failure, Limited};
use crate::access::Lack;
use crate::language::Language;

impl Failure {
    /// What anyone may be told, with no full stop. Of a library's own text it gives only the kind.
    pub(super) fn public_sentence(&self, l: Language) -> String {
        let fixed = match self {
            Self::OverLimit(limited, most) => return limited.sentence(*most, l),
            Self::WrongParameter { name, reason } => {
                return l.t(
                    format!("the parameter {name} is wrong ({reason}); correct the address"),
                    format!("参数 {name} 缺失或有误，请修改网址"),
                    format!("參數 {name} 缺少或有誤，請修改網址"),
                );
            }
            Self::WrongBody(reason) => {
                return l.t(
                    format!("what was sent cannot be read ({reason}); correct it and send it again"),
                    "无法读取提交的内容，请刷新页面后重新提交".into(),
                    "無法讀取送出的內容，請重新載入頁面後再送出".into(),
                );
            }
            Self::NoWord => {
                return l.t(
                    format!("give a word of 1 to {MAX_QUERY_CHARS} characters as q"),
                    format!("请用参数 q 给出 1 到 {MAX_QUERY_CHARS} 个字的词"),
                    format!("請用參數 q 給出 1 到 {MAX_QUERY_CHARS} 個字的詞"),
                );
            }
            Self::OtherName(name) => {
                return l.t(
                    format!("this link signs only as {name}; give that name, or none"),
                    format!("这个链接只能以“{name}”的名义审核"),
                    format!("這個連結只能以「{name}」的名義審核"),
                );
            }
            Self::Library(Error::Invalid(_)) => l.t(
                "this cannot be done as it was asked; check the request",
                "无法按这个请求处理，请检查输入",
                "無法依這個請求處理，請檢查輸入",
            ),
            Self::Library(Error::Missing(_)) => l.t(
                "something that this needs is not here; check the request, or tell the server's owner",
                "找不到所需的内容，请检查输入或联系服务器的管理员",
                "找不到所需的內容，請檢查輸入或聯絡伺服器的管理員",
            ),
            Self::Library(_) | Self::Internal => l.t(
                "the server could not answer; tell its owner",
                "服务器出了故障，请联系它的管理员",
                "伺服器發生故障，請聯絡它的管理員",
            ),
            Self::NoSuchPage => l.t(
                "there is no such page; check the address",
                "没有这个页面，请检查网址",
                "沒有這個頁面，請檢查網址",
            ),
            Self::WrongMethod => l.t(
                "this address does not take that method; use another",
                "这个网址不接受这种请求方法",
                "這個網址不接受這種請求方法",
            ),
            Self::WrongAction => l.t(
                "the action is accept, reject, not-a-kind, synonyms, reverse, move, both, undo or redo",
                "没有这种操作，请使用卡片上的按钮",
                "沒有這種操作，請使用卡片上的按鈕",
            ),
            Self::NoCard => l.t(
                "name the link or the card as old_hyponym and old_hypernym",
                "请用 old_hyponym 和 old_hypernym 指明连接或卡片",
                "請用 old_hyponym 和 old_hypernym 指明連結或卡片",
            ),
            Self::AcceptWithCard => l.t(
                "with old_hyponym and old_hypernym, the action is move or both",
                "给出 old_hyponym 和 old_hypernym 时，操作应为 move 或 both",
                "給出 old_hyponym 和 old_hypernym 時，操作應為 move 或 both",
            ),
            Self::SentBefore => l.t(
                "this page was sent before, and that verdict has been changed since; answer again",
                "这个页面已提交过，那条判断后来有改动，请重新作答",
                "這個頁面已送出過，那條判斷後來有更動，請重新作答",
            ),
            Self::OnlyOneSense => l.t(
                "this word has only one sense to link; give another head",
                "这个词只有一个可连接的义项，请换一个中心词",
                "這個詞只有一個可連結的義項，請換一個中心詞",
            ),
            Self::NotSignedIn(Lack::NoToken) => l.t(
                "this needs the server's token; ask its owner for the link",
                "查看这里需要令牌，请向服务器的管理员索取链接",
                "查看這裡需要權杖，請向伺服器的管理員索取連結",
            ),
            Self::NotSignedIn(Lack::WrongToken) => l.t(
                "this token is wrong or no longer holds; ask the server's owner for a new link",
                "令牌有误或已失效，请向服务器的管理员索取新的链接",
                "權杖有誤或已失效，請向伺服器的管理員索取新的連結",
            ),
            Self::NotSignedIn(Lack::NotDirect) => l.t(
                "through a proxy, from another user or in HTTP/1.0, this needs the server's token; its owner adds the ?token=… that `ciyi serve` printed",
                "经由代理、来自其他用户或使用 HTTP/1.0 的请求需要令牌；管理员请在网址后加上 `ciyi serve` 显示的 ?token=…",
                "經由代理、來自其他使用者或使用 HTTP/1.0 的請求需要權杖；管理員請在網址後加上 `ciyi serve` 顯示的 ?token=…",
            ),
            Self::OwnerOnly => l.t(
                "a reviewer's link does not allow this; ask the server's owner",
                "审核人的链接没有这项权限，请联系服务器的管理员",
                "審核人的連結沒有這項權限，請聯絡伺服器的管理員",
            ),
            Self::ForeignHost => l.t(
                "this server is not open under this host name; its owner adds the ?token=… that `ciyi serve` printed, or lets visitors in with `--token`",
                "服务器未在这个主机名下开放；管理员请在网址后加上 `ciyi serve` 显示的 ?token=…，或用 `--token` 向访客开放",
                "伺服器未在這個主機名稱下開放；管理員請在網址後加上 `ciyi serve` 顯示的 ?token=…，或用 `--token` 向訪客開放",
            ),
            Self::ForeignOrigin => l.t(
                "this server answers only its own pages; have any proxy pass the Host header on",
                "服务器只响应自己的页面；如有代理，请让它原样转发 Host 标头",
                "伺服器只回應自己的頁面；如有代理，請讓它原樣轉送 Host 標頭",
            ),
            Self::Busy => l.t(
                "the server is busy; try again soon",
                "服务器正忙，请稍后再试",
                "伺服器忙碌中，請稍後再試",
            ),
            Self::TooSlow => l.t(
                "this took too long; ask for less, or try again soon",
                "处理超时，请缩小请求或稍后再试",
                "處理逾時，請縮小請求或稍後再試",
            ),
            Self::DownloadsBusy => l.t(
                "other models are being sent; try again soon",
                "正在发送其他模型，请稍后再试",
                "正在傳送其他模型，請稍後再試",
            ),
        };
        fixed.into()
    }
}

impl Limited {
    fn sentence(self, most: usize, l: Language) -> String {
        let sentence = match self {
            Self::Words => l.t(
                "ask for at most # words",
                "一次最多查询 # 个词",
                "一次最多查詢 # 個詞",
            ),
            Self::ListChars => l.t(
                "the word lists have at most # characters in all; shorten them",
                "词表合计最多 # 个字，请缩短",
                "詞表合計最多 # 個字，請縮短",
            ),
            Self::TextChars => l.t(
                "a text has at most # characters here; tag a longer one with `ciyi senses tag`",
                "这里的文本最多 # 个字，更长的请用 `ciyi senses tag`",
                "這裡的文字最多 # 個字，更長的請用 `ciyi senses tag`",
            ),
            Self::Lines => l.t(
                "ask for at most # lines on a page",
                "每页最多 # 行",
                "每頁最多 # 行",
            ),
            Self::VisitorsLines => l.t(
                "a visitor sees a word's first # lines; ask for an earlier page",
                "访客只能查看每个词的前 # 行，请翻回前面的页",
                "訪客只能查看每個詞的前 # 行，請翻回前面的頁",
            ),
            Self::VisitorsEstimates => l.t(
                "a visitor's query has at most # words that the model lacks; leave some out",
                "访客的查询最多包含 # 个模型未收录的词，请删去一些",
                "訪客的查詢最多包含 # 個模型未收錄的詞，請刪去一些",
            ),
        };
        sentence.replace('#', &most.to_string())
    }
}
