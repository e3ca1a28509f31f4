//! Why an order failed, and what the operator should check.

use rustls_acme::OrderError;
use rustls_acme::acme::{AcmeError, Problem};

const REACHING_US: &str = "Check that the name's DNS records (A, and any AAAA) lead to this machine, and that \
    port 443 there reaches this server from outside, with no firewall or proxy in the way";
const REACHING_THEM: &str =
    "Check --acme-directory, and this machine's own DNS and its way out to that address";
const TRUSTING_THEM: &str = "Check this machine's clock, and give a private authority's root as --acme-root";
/// By the kinds of problem in RFC 8555, section 6.7.
const BY_KIND: [(&str, &str); 5] = [
    (
        "rateLimited",
        "That is its rate limit. Check that the certificates' folder outlasts a restart, and wait",
    ),
    ("rejectedIdentifier", "Check --domain: a public authority issues only for names in the public DNS"),
    ("caa", "Check that the name's CAA records in the DNS allow this authority"),
    (
        "externalAccountRequired",
        "This server cannot bind an external account, so use --tls-cert with this authority",
    ),
    ("serverInternal", "The fault is the authority's own"),
];

#[derive(Debug, thiserror::Error)]
#[error("{cause}. {advice}")]
pub(super) struct Failure {
    cause: String,
    advice: &'static str,
}

impl Failure {
    pub(super) fn silence() -> Self {
        Self { cause: "the authority did not answer in time".to_owned(), advice: REACHING_THEM }
    }

    pub(super) fn is_rate_limit(&self) -> bool {
        self.is_of_kind("rateLimited")
    }

    /// The authority asks for the same request again.
    pub(super) fn is_stale_nonce(&self) -> bool {
        self.is_of_kind("badNonce")
    }

    /// rustls-acme gives the body of a refused request only as a part of its message.
    fn is_of_kind(&self, kind: &str) -> bool {
        self.cause.contains(&format!("acme:error:{kind}"))
    }
}

impl From<OrderError> for Failure {
    fn from(error: OrderError) -> Self {
        let refusal = |problem: Option<Problem>| {
            let Problem { typ, detail } = problem.unwrap_or(Problem { typ: None, detail: None });
            format!("the authority refused: {:?} ({:?})", detail.unwrap_or_default(), typ.unwrap_or_default())
        };
        let (cause, advice) = match error {
            OrderError::BadAuth(auth) => {
                (refusal(auth.challenges.into_iter().find_map(|it| it.error)), REACHING_US)
            }
            OrderError::BadOrder(order) => (refusal(order.error), REACHING_US),
            OrderError::TooManyAttemptsAuth(_) => (error.to_string(), REACHING_US),
            OrderError::Acme(AcmeError::KeyRejected(_)) => {
                ("the account's key is damaged".to_owned(), "Delete account.der in the certificates' folder")
            }
            _ if error.to_string().contains("InvalidCertificate") => (error.to_string(), TRUSTING_THEM),
            _ => (error.to_string(), REACHING_THEM),
        };
        let failure = Self { cause, advice };
        let advice = BY_KIND.iter().find(|(kind, _)| failure.is_of_kind(kind)).map_or(advice, |(_, it)| it);
        Self { advice, ..failure }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kind_of_problem_decides_the_advice() {
        for (kind, advice) in
            [("rateLimited", "rate limit"), ("caa", "CAA records"), ("connection", "port 443")]
        {
            let problem =
                serde_json::json!({ "type": format!("urn:ietf:params:acme:error:{kind}"), "detail": "a\nb" });
            let order = serde_json::json!({ "status": "invalid", "authorizations": [], "finalize": "", "error": problem });
            let failure = Failure::from(OrderError::BadOrder(serde_json::from_value(order).unwrap()));
            assert!(failure.to_string().contains(advice) && !failure.to_string().contains('\n'), "{failure}");
            assert_eq!(failure.is_rate_limit(), kind == "rateLimited");
        }
    }
}
