//! The coach's words, in English and Korean.

use super::correction::Change;
use super::naming::RouteName;
use super::thickness::{Hand, Thickness, Tip};
use crate::carom::Ball;

impl RouteName {
    /// Gives the name in English, in lower case.
    pub fn english(self) -> &'static str {
        self.words()[0]
    }

    /// Gives the name in Korean.
    pub fn korean(self) -> &'static str {
        self.words()[1]
    }

    fn words(self) -> [&'static str; 2] {
        match self {
            Self::OutsideAngle => ["outside angle", "뒤돌리기"],
            Self::SideAngle => ["side angle", "옆돌리기"],
            Self::InsideAngle => ["inside angle", "앞돌리기"],
            Self::BiasAngle => ["bias angle", "비껴치기"],
            Self::GrandRotation => ["twice around", "대회전"],
            Self::Bank => ["bank shot", "빈쿠션"],
            Self::CrossTable => ["cross-table", "더블"],
            Self::Follow => ["follow", "밀어치기"],
            Self::Draw => ["draw", "끌어치기"],
            Self::CushionFirst => ["cushion first", "빈쿠션"],
            Self::Direct => ["direct", "바로치기"],
            Self::OffTheCushion => ["off the cushion", "쿠션치기"],
            Self::Other => ["other route", "기타"],
        }
    }
}

fn ball_words(ball: Ball) -> [&'static str; 2] {
    match ball {
        Ball::White => ["the white", "흰 공"],
        Ball::Yellow => ["the yellow", "노란 공"],
        Ball::Red1 | Ball::Red2 => ["the red", "빨간 공"],
    }
}

fn hand_words(hand: Hand) -> [&'static str; 2] {
    match hand {
        Hand::Left => ["left", "왼쪽"],
        Hand::Right => ["right", "오른쪽"],
    }
}

impl Thickness {
    /// Says it in English, as in "3/8 of the red, on its left".
    pub fn english(self) -> String {
        let ball = ball_words(self.ball)[0];
        match (self.side.map(hand_words), self.eighths) {
            (None, _) => format!("full on {ball}"),
            (Some([side, _]), 0) => format!("a feather of {ball}, on its {side}"),
            (Some([side, _]), eighths) => format!("{eighths}/8 of {ball}, on its {side}"),
        }
    }

    /// Says it in Korean, as in "빨간 공 왼쪽 3/8 두께".
    pub fn korean(self) -> String {
        let ball = ball_words(self.ball)[1];
        match (self.side.map(hand_words), self.eighths) {
            (None, _) => format!("{ball} 정면"),
            (Some([_, side]), 0) => format!("{ball} {side} 아주 얇게"),
            (Some([_, side]), eighths) => format!("{ball} {side} {eighths}/8 두께"),
        }
    }
}

impl Tip {
    /// Says it in English, as in "2 tips at 1 o'clock".
    pub fn english(self) -> String {
        self.clock
            .map_or("centre".to_owned(), |hour| format!("{} at {hour} o'clock", in_tips(self.tips.into())))
    }

    /// Says it in Korean, as in "1시 방향 2팁".
    pub fn korean(self) -> String {
        self.clock.map_or("중앙 당점".to_owned(), |hour| format!("{hour}시 방향 {}팁", self.tips))
    }
}

impl Change {
    /// Says it in English, as in "one eighth thinner".
    pub fn english(self) -> String {
        match self {
            Self::Thinner { eighths } => format!("{} thinner", in_eighths(eighths)),
            Self::Thicker { eighths } => format!("{} thicker", in_eighths(eighths)),
            Self::AimLeft { deg } => format!("aim {deg}° further left"),
            Self::AimRight { deg } => format!("aim {deg}° further right"),
            Self::MorePower { pct } => format!("more power (+{pct} %)"),
            Self::LessPower { pct } => format!("less power (-{pct} %)"),
            Self::MoreLeft { tips } => format!("strike {} further left", in_tips(tips)),
            Self::MoreRight { tips } => format!("strike {} further right", in_tips(tips)),
            Self::Higher { tips } => format!("strike {} higher", in_tips(tips)),
            Self::Lower { tips } => format!("strike {} lower", in_tips(tips)),
        }
    }

    /// Says it in Korean, as in "1/8 더 얇게".
    pub fn korean(self) -> String {
        match self {
            Self::Thinner { eighths } => format!("{} 더 얇게", fraction_of_ball(eighths)),
            Self::Thicker { eighths } => format!("{} 더 두껍게", fraction_of_ball(eighths)),
            Self::AimLeft { deg } => format!("{deg}° 더 왼쪽으로 조준"),
            Self::AimRight { deg } => format!("{deg}° 더 오른쪽으로 조준"),
            Self::MorePower { pct } => format!("더 세게 (+{pct} %)"),
            Self::LessPower { pct } => format!("더 약하게 (-{pct} %)"),
            Self::MoreLeft { tips } => format!("당점을 {tips}팁 더 왼쪽으로"),
            Self::MoreRight { tips } => format!("당점을 {tips}팁 더 오른쪽으로"),
            Self::Higher { tips } => format!("당점을 {tips}팁 더 위로"),
            Self::Lower { tips } => format!("당점을 {tips}팁 더 아래로"),
        }
    }
}

fn in_tips(tips: f64) -> String {
    match tips {
        0.5 => "half a tip".to_owned(),
        1.0 => "1 tip".to_owned(),
        _ => format!("{tips} tips"),
    }
}

fn in_eighths(eighths: f64) -> String {
    match eighths {
        0.25 => "a quarter of an eighth".to_owned(),
        0.5 => "half an eighth".to_owned(),
        0.75 => "three quarters of an eighth".to_owned(),
        1.0 => "one eighth".to_owned(),
        _ => format!("{eighths} eighths"),
    }
}

/// In eighths if that is whole, and else in sixteenths or thirty-seconds.
fn fraction_of_ball(eighths: f64) -> String {
    let parts = [1.0, 2.0].into_iter().find(|parts| (eighths * parts).fract() == 0.0).unwrap_or(4.0);
    format!("{}/{}", eighths * parts, 8.0 * parts)
}
