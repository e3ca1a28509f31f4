//! Entry lists as people save them. Each gives its entrants, or names the row at fault and enters nobody.

use carom_shared::protocol::{Code, Refusal};
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

use crate::tests::enrolling::enrol_as;
use crate::tests::hall::{act, make, organiser, show};
use crate::tests::rig::Rig;

const MEMBERS: [&str; 11] =
    ["Kim", "Lee", "Park", "Choi", "김철수", "이영희", "Kim, Jr", "1004", "Player1", "Player2", "R&D"];

/// Lists of Kim and Lee.
const KIM_AND_LEE: &[&str] = &[
    "Kim\nLee",
    "\u{feff}name\r\nKim\r\nLee\r\n",
    "Name\rKim\rLee\r",
    "NAME \n kim\u{a0}\n\"LEE\"\n",
    "\n\nKim\n\n \nLee\n\n",
    "No,Name,Handicap\n1,Kim,150\n,,\n2,Lee,200\n3,,\n4,,\n",
    "No;Name;Average\n1;Kim;0,5\n2;Lee;0,75\n",
    "No\tName\tPhone\n1\tKim\t010-1234-5678\n2\tLee\t\n",
    "sep=;\nNo;Name\n1;Kim\n2;Lee\n",
    "#,Name\n1,Kim\n2,Lee\n",
    "1,Kim\n2.,Lee\n",
    "Kim\t150\t010-1234-5678\nLee\t200\n",
    ",Kim,\n,Lee,\n",
    "Friday's league, autumn\n\nName\nKim\nLee\n",
    "Players\nName\nKim\nLee\n",
    "Players,,\nNo,Name,Paid\n1,Kim,yes\n2,Lee,no\n",
    "Name,Note\nKim,\"comes late,\nby 8\"\nLee,\n",
    "Name,Role\nKim,member\nLee,member\n",
    "금요 리그전 참가자 명단,,\n번호,성 명,구분\n1,Kim,회원\n2,Lee,회원\n",
];

/// Lists of the pairs Kim + Lee and Park + Choi.
const TWO_PAIRS: &[&str] = &[
    "Kim,Lee\nPark,Choi\n",
    "1\tKim\tLee\n2\tPark\tChoi\n",
    "Kim + Lee\nPark/Choi\n",
    "1,Kim & Lee\n2,Park+Choi\n",
    "Team,Player 1,Handicap,Player 2,Handicap\nReds,Kim,100,Lee,150\nBlues,Park,80,Choi,200\n",
    "조;선수1;선수2\n1;Kim;Lee\n2;Park;Choi\n",
    "No,Players\n1,\"Kim, Lee\"\n2,Park / Choi\n",
    "Name,Partner\nKim + Lee,\nPark,Choi\n",
];

/// Whether it is of pairs, a list, and its entrants.
const ODD_NAMES: &[(bool, &str, &[&str])] = &[
    (false, "Kim, Jr\nLee\n", &["Kim, Jr", "Lee"]),
    (false, "Name\nKim, Jr\nLee\n", &["Kim, Jr", "Lee"]),
    (false, "No,Name\n1,\"Kim, Jr\"\n2,1004\n", &["Kim, Jr", "1004"]),
    (false, "1004\nR&D\n", &["1004", "R&D"]),
    (false, "Name\nPlayer1\nPlayer2\nKim\n", &["Player1", "Player2", "Kim"]),
    (true, "\"Kim, Jr + R&D\"\n", &["Kim, Jr + R&D"]),
    (true, "Kim,1004\n", &["Kim + 1004"]),
];

/// Whether it is of pairs, a list, and what its refusal says.
const FAULTS: &[(bool, &str, &[&str])] = &[
    (
        false,
        "Name\n\nKim\nLea\n\nPark\nkim\n",
        &["row 4: \"Lea\" is not a member", "row 7: \"Kim\" is in row 3 too"],
    ),
    (false, "Friday's league\nKim\nLee\n", &["row 1: \"Friday's league\" is not", "head its names"]),
    (false, "Name\nKim\n\u{1b}[2JLee\n", &["row 3: \"[2JLee\" is not"]),
    (false, "Name\n\"K\nim\"\n", &["row 2: \"K im\" is not"]),
    (false, "Name\n", &["no names"]),
    (false, "", &["no names"]),
    (true, "Kim,Lee\nPark\n", &["row 2: an entrant is two names, but there are 1"]),
    (true, "Kim,Kim\n", &["row 1: \"Kim\" is named twice"]),
    (true, "Kim,Lee\nPark,Lee\n", &["row 2: \"Lee\" is in row 1 too"]),
    // In each of these, somebody could be left out unseen.
    (false, "Name\nKim,Lee\nPark\n", &["row 2: \"Kim,Lee\" is not"]),
    (false, "No,Name\n1,Kim\nLee\n3,Park\n", &["row 3: an entrant is one name, but there are 0"]),
    (false, "No,Name\n1,Kim\n1004\n", &["row 3: \"1004\" is a member, but"]),
    (false, "1,Kim\n2,1004\n3,Lee\n", &["row 2: "]),
    (false, "Player1\nKim\nLee\n", &["row 1: \"Player1\" is a member, but"]),
    (false, "Kim\nName\nLee\n", &["row 1: \"Kim\" is a member, but"]),
    (false, "Kim,member\nLee,Park\n", &["row 1: \"Kim\" is a member, but"]),
    (false, "Name,Note\nKim,\"late\nLee,\nPark,\n", &["row 2: \"Lee\" is a member, but"]),
];

async fn club() -> Rig {
    let rig = Rig::new();
    for (name, member) in MEMBERS.into_iter().zip(1..) {
        enrol_as(&rig, member, name, None).await;
    }
    rig
}

async fn enter(rig: &Rig, pairs: bool, list: &[u8], charset: Option<&str>) -> Result<Vec<String>, Refusal> {
    let id = make(rig, json!({"pairs": pairs})).await;
    let list = (list, charset.map(|charset| charset.parse().unwrap()));
    let entered = rig.node().director.enter_list(&organiser(), id, list, Vec::new()).await;
    let entrants: Vec<_> = show(rig, id).await.standings.into_iter().map(|line| line.entrant).collect();
    assert_eq!(entered.is_err(), entrants.is_empty(), "{entrants:?} are half of a list");
    act(rig, id, json!({"type": "cancel"})).await.unwrap();
    entered.map(|_| entrants)
}

#[tokio::test(start_paused = true)]
async fn each_list_gives_its_entrants() {
    let rig = club().await;
    let singles = KIM_AND_LEE.iter().map(|list| (false, *list, &["Kim", "Lee"][..]));
    let pairs = TWO_PAIRS.iter().map(|list| (true, *list, &["Kim + Lee", "Park + Choi"][..]));
    for (pairs, list, expected) in singles.chain(pairs).chain(ODD_NAMES.iter().copied()) {
        let entered = enter(&rig, pairs, list.as_bytes(), None).await;
        assert_eq!(entered.unwrap_or_else(|refusal| panic!("{list:?}: {refusal}")), expected, "{list:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_faulty_list_names_its_rows_in_both_languages() {
    let rig = club().await;
    for (pairs, list, expected) in FAULTS {
        let refusal = enter(&rig, *pairs, list.as_bytes(), None).await.expect_err(list);
        assert_eq!(refusal.code, Code::BAD_ENTRY);
        for words in *expected {
            assert!(refusal.message.contains(words), "{list:?}: {refusal}");
            let row = words.strip_prefix("row ").map_or(String::new(), |rest| format!("{}행", &rest[..1]));
            assert!(refusal.message_ko.as_ref().is_some_and(|korean| korean.contains(&row)), "{refusal:?}");
        }
    }
    for list in ["Kim\n".repeat(300), "A title\n".repeat(2_000) + "Name\nKim\n"] {
        let refusal = enter(&rig, false, list.as_bytes(), None).await.unwrap_err();
        assert!(refusal.message.contains("too long"), "{refusal}");
    }
}

#[tokio::test(start_paused = true)]
async fn korean_is_read_in_each_encoding_or_the_encoding_is_asked_for() {
    let (rig, text) = (club().await, "\u{feff}번호\t이름\r\n1\t김철수\r\n2\t이영희\r\n");
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let cp949 = b"\xc0\xcc\xb8\xa7\r\n\xb1\xe8\xc3\xb6\xbc\xf6\r\n\xc0\xcc\xbf\xb5\xc8\xf1\r\n";
    for (list, charset) in [
        (text.into(), None),
        (text.nfd().collect::<String>().into(), None),
        (utf_16(u16::to_le_bytes), None),
        (utf_16(u16::to_be_bytes), None),
        (cp949.to_vec(), Some("cp949")),
    ] {
        assert_eq!(enter(&rig, false, &list, charset).await.unwrap(), ["김철수", "이영희"], "{list:?}");
    }
    let refusal = enter(&rig, false, cp949, None).await.unwrap_err();
    assert!(refusal.code == Code::MALFORMED && refusal.message.contains("cp949"), "{refusal}");
}
