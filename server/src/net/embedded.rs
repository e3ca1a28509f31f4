//! The page that is built into the binary, in the shape in which tower-http serves files.

use std::future::{Ready, ready};
use std::io::{self, Cursor, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::SystemTime;

use tokio::io::{AsyncRead, AsyncSeek, ReadBuf};
use tower_http::services::fs::{Backend, File, Metadata};

/// Gives a file of the page by its path.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Embedded(pub(crate) fn(&Path) -> Option<&'static [u8]>);

#[derive(Debug, Clone)]
pub(crate) struct Contents(Cursor<&'static [u8]>);

impl Backend for Embedded {
    type File = Contents;
    type Metadata = Contents;
    type OpenFuture = Ready<io::Result<Contents>>;
    type MetadataFuture = Ready<io::Result<Contents>>;

    fn open(&self, path: PathBuf) -> Self::OpenFuture {
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        ready(self.0(&path).map(|bytes| Contents(Cursor::new(bytes))).ok_or(ErrorKind::NotFound.into()))
    }

    fn metadata(&self, path: PathBuf) -> Self::MetadataFuture {
        self.open(path)
    }
}

impl File for Contents {
    type Metadata = Self;
    type MetadataFuture<'a> = Ready<io::Result<Self>>;

    fn metadata(&self) -> Self::MetadataFuture<'_> {
        ready(Ok(self.clone()))
    }
}

impl Metadata for Contents {
    fn is_dir(&self) -> bool {
        false
    }

    fn modified(&self) -> io::Result<SystemTime> {
        Err(ErrorKind::Unsupported.into())
    }

    fn len(&self) -> u64 {
        self.0.get_ref().len() as u64
    }
}

impl AsyncRead for Contents {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(cx, buffer)
    }
}

impl AsyncSeek for Contents {
    fn start_seek(mut self: Pin<&mut Self>, position: io::SeekFrom) -> io::Result<()> {
        Pin::new(&mut self.0).start_seek(position)
    }

    fn poll_complete(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<u64>> {
        Pin::new(&mut self.0).poll_complete(cx)
    }
}
