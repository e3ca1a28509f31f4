//! How the page calls a module; `web/src/browser/module.ts` is the other end.
//!
//! Only text goes in, so a module needs just two exports. Generated bindings would add little to that, and
//! building their generator would be a large part of a newcomer's first wait.

use std::cell::RefCell;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// It reaches the page as an exception.
pub type Failure = Box<dyn std::error::Error>;
/// The bytes that a call gives, which are JSON unless the call says otherwise.
pub type Answer = Result<Vec<u8>, Failure>;

/// One game's module, with whatever it keeps between calls.
pub trait Module: Default {
    /// `words` are the call's name and then its arguments, each of which is JSON.
    fn call(&mut self, words: &[&str]) -> Answer;
}

thread_local! {
    /// Holds a call's words, parted by NUL, and then its answer.
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Gives the buffer that size, and says where in memory the page finds it.
pub fn buffer_of(bytes: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(bytes, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the call in the buffer with its answer, and gives that answer's size. A negative size is that
/// of a failure's message.
pub fn answer_call(module: &mut impl Module) -> isize {
    let call = BUFFER.take();
    let answer = str::from_utf8(&call).map_err(Failure::from);
    let (answer, sign) = match answer.and_then(|call| module.call(&Vec::from_iter(call.split('\0')))) {
        Ok(answer) => (answer, 1),
        Err(failure) => (failure.to_string().into_bytes(), -1),
    };
    let size = sign * answer.len().cast_signed();
    BUFFER.set(answer);
    size
}

/// Exports a [`Module`] to the page.
#[macro_export]
macro_rules! export {
    ($module:ty) => {
        #[allow(unsafe_code, reason = "exporting a name counts as unsafe")]
        const _: () = {
    thread_local!(static MODULE: std::cell::RefCell<$module> = Default::default());

            #[unsafe(no_mangle)]
            extern "C" fn buffer(bytes: usize) -> *mut u8 {
                $crate::buffer_of(bytes)
            }

            #[unsafe(no_mangle)]
            extern "C" fn call() -> isize {
                MODULE.with_borrow_mut($crate::answer_call)
            }
        };
    };
}

/// Parses an argument.
pub fn read<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    Ok(serde_json::from_str(json)?)
}

/// Does the same as [`read`] for a room or a match. Flattening sends it through serde's buffer, as every
/// event goes, so the two share their decoders. That makes the module smaller, and quicker to build.
pub fn read_state<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    #[derive(Deserialize)]
    struct Buffered<T> {
        #[serde(flatten)]
        value: T,
    }
    read(json).map(|Buffered { value }| value)
}

/// Answers with a value as JSON.
pub fn write(value: &impl Serialize) -> Answer {
    Ok(serde_json::to_vec(value)?)
}
