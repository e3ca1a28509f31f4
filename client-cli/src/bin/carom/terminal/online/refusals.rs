//! The server's refusals in the player's language, chosen by their codes.

use carom_cli::{Error, printable};
use carom_shared::protocol::Refusal;

use crate::terminal::words::{is_korean, t};

pub(super) fn error(error: &Error) -> String {
    match error {
        Error::Refused(refused) => refusal(refused),
        Error::Unreachable { .. } | Error::Lost(_) | Error::GaveUp { .. } if is_korean() => {
            "서버에 연결할 수 없습니다.".to_owned()
        }
        _ => error.to_string(),
    }
}

/// The server's own words are English, and serve for a code that a player seldom meets.
pub(super) fn refusal(refusal: &Refusal) -> String {
    let korean = match refusal.code.as_str() {
        "out-of-range" => "허용되지 않는 값입니다.",
        "protocol-version" | "physics-version" => {
            "서버와 버전이 다릅니다. 서버와 같은 버전의 carom을 설치하세요."
        }
        "wrong-password" => "비밀번호가 맞지 않습니다. --password로 입력하세요.",
        "wrong-game" => "여기서는 할 수 없는 게임입니다.",
        "no-such-room" => "없는 방입니다. 코드를 확인하거나 새 링크를 받으세요.",
        "no-such-player" => "이미 나간 사람입니다.",
        "wrong-token" => "이 방에 내 자리가 남아 있지 않습니다.",
        "room-full" => "빈자리가 없습니다. 관전은 할 수 있습니다.",
        "seat-taken" => "방금 다른 사람이 앉았습니다.",
        "not-seated" => "자리에 앉은 사람만 할 수 있습니다.",
        "not-host" => "방장만 할 수 있습니다.",
        "wrong-phase" => "지금은 할 수 없습니다.",
        "not-your-turn" => "내 차례가 아닙니다.",
        "stale-turn" => "이미 지나간 차례입니다.",
        "not-allowed" => "여기서는 할 수 없습니다.",
        "muted" => "운영자가 채팅을 막았습니다.",
        "too-fast" => "너무 빠릅니다. 잠시 기다려 주세요.",
        "too-many-sockets" => "접속이 너무 많습니다. 잠시 후 다시 시도하세요.",
        "too-many-rooms" => "방이 너무 많습니다. 잠시 후 다시 시도하세요.",
        "too-many-spectators" => "관전석이 가득 찼습니다.",
        "too-many-refusals" => "거절된 요청이 너무 많습니다.",
        "unavailable" => "서버가 지금 저장할 수 없습니다. 진행 상황은 그대로입니다.",
        "replaced" => "내 자리가 다른 탭이나 기기로 옮겨졌습니다.",
        "left" => "방에서 나왔습니다.",
        "removed" => "방에서 내보내졌습니다.",
        "room-closed" => "운영자가 방을 닫았습니다.",
        _ => &refusal.message,
    };
    printable(t(&refusal.message, korean))
}
