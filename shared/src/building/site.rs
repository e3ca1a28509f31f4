//! The pieces that stand, and which of them touch.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::error::SiteError;
use super::grid::Grid;
use super::limits::{MAX_PIECES, MAX_ROCKS, MAX_TOUCHING};
use super::piece::{Piece, PieceId, Rock};
use super::shape::Shape;
use super::support::Contact;
use super::verdict::Hold;

/// The ground, its rocks and the pieces that stand on them. After placing or removing a piece, call
/// [`Site::tick`] or [`Site::settle`] to update the supports and let pieces fall.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "StoredSite", into = "StoredSite")]
pub struct Site {
    rocks: Vec<(Rock, Shape)>,
    pub(super) nodes: BTreeMap<PieceId, Node>,
    next_id: PieceId,
    /// The work list: pieces whose parents have changed since they were last worked out.
    pub(super) unsettled: BTreeSet<PieceId>,
    grid: Grid,
}

/// A standing piece, with its support and what it touches.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Node {
    pub(super) piece: Piece,
    pub(super) support: f64,
    /// The ground or a rock, if it touches one.
    pub(super) anchor: Option<Hold>,
    /// The pieces that it touches, oldest first.
    pub(super) contacts: Vec<Contact>,
    shape: Shape,
}

impl Site {
    /// Makes a site with these rocks and no pieces. It fails if there are more than 256 rocks, or if one is
    /// inside out or too far away.
    pub fn new(rocks: &[Rock]) -> Result<Self, SiteError> {
        if rocks.len() > MAX_ROCKS {
            return Err(SiteError::TooManyRocks);
        }
        let shaped = rocks.iter().enumerate().map(|(index, rock)| {
            Ok((*rock, rock.shape().map_err(|error| SiteError::In("rocks", index, Box::new(error)))?))
        });
        Ok(Self { rocks: shaped.collect::<Result<_, _>>()?, ..Self::default() })
    }

    /// Lists the standing pieces, oldest first, each with its id and its current support.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = (PieceId, Piece, f64)> {
        self.nodes.iter().map(|(id, node)| (*id, node.piece, node.support))
    }

    /// Adds a piece and gives its id. The piece starts with its material's maximum support, and later ticks
    /// work out what it really has.
    ///
    /// It fails if the piece is too far away or touches too many others, or if the site is full.
    pub fn place(&mut self, piece: Piece) -> Result<PieceId, SiteError> {
        let (id, shape, material) = (self.next_id, piece.shape()?, piece.kind.material());
        let touched = self.touching(&shape);
        if touched.len() > MAX_TOUCHING {
            return Err(SiteError::Crowded);
        }
        if self.nodes.len() == MAX_PIECES || id == PieceId::MAX {
            return Err(SiteError::TooManyPieces);
        }
        let mut contacts = Vec::with_capacity(touched.len());
        for other_id in touched {
            let Some(other) = self.nodes.get_mut(&other_id) else { continue };
            contacts.push(Contact::new(piece.at, material, other_id, &other.shape));
            other.contacts.push(Contact::new(other.piece.at, other.piece.kind.material(), id, &shape));
            self.unsettled.insert(other_id);
        }
        let on_rock = || self.rocks.iter().any(|(_, rock)| shape.touches(rock)).then_some(Hold::Rock);
        let anchor = shape.touches_ground().then_some(Hold::Ground).or_else(on_rock);
        self.nodes.insert(id, Node { piece, support: material.max_support, anchor, contacts, shape });
        self.grid.insert(id, &shape);
        self.unsettled.insert(id);
        self.next_id += 1;
        Ok(id)
    }

    /// Takes a piece away and gives it back, or gives `None` if no such piece stands. Whatever it held up
    /// falls in later ticks.
    pub fn remove(&mut self, id: PieceId) -> Option<Piece> {
        let node = self.nodes.remove(&id)?;
        self.grid.remove(id, &node.shape);
        self.unsettled.remove(&id);
        for contact in &node.contacts {
            if let Some(other) = self.nodes.get_mut(&contact.parent) {
                other.contacts.retain(|contact| contact.parent != id);
                self.unsettled.insert(contact.parent);
            }
        }
        Some(node.piece)
    }

    /// Says whether the site is at rest, with no piece waiting for a tick to work out its support.
    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    /// Gives those of `pieces` that are not there already. It fails if any of them cannot be placed.
    pub(super) fn new_pieces(&self, pieces: &[Piece]) -> Result<Vec<Piece>, SiteError> {
        let mut accepted: Vec<(Piece, Shape)> = Vec::new();
        for piece in pieces {
            let shape = piece.shape()?;
            let standing = self.touching(&shape).into_iter().map(|id| &self.nodes[&id]);
            let pending = accepted.iter().filter(|(_, other)| shape.touches(other)).copied();
            let touched: Vec<_> = standing.map(|node| (node.piece, node.shape)).chain(pending).collect();
            if touched.len() > MAX_TOUCHING {
                return Err(SiteError::Crowded);
            }
            if !touched.iter().any(|(other, its)| other.kind == piece.kind && shape.coincides_with(its)) {
                accepted.push((*piece, shape));
            }
        }
        Ok(accepted.into_iter().map(|(piece, _)| piece).collect())
    }

    fn touching(&self, shape: &Shape) -> Vec<PieceId> {
        let near = self.grid.near(shape).into_iter();
        near.filter(|id| shape.touches(&self.nodes[id].shape)).take(MAX_TOUCHING + 1).collect()
    }
}

/// A site as a snapshot holds it. Which pieces touch is worked out again when it is read.
#[derive(Serialize, Deserialize, JsonSchema)]
struct StoredSite {
    rocks: Vec<Rock>,
    /// The standing pieces, oldest first.
    pieces: Vec<Standing>,
    next_id: PieceId,
    unsettled: BTreeSet<PieceId>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Standing {
    id: PieceId,
    piece: Piece,
    support: f64,
}

impl From<Site> for StoredSite {
    fn from(site: Site) -> Self {
        Self {
            rocks: site.rocks.iter().map(|(rock, _)| *rock).collect(),
            pieces: site.pieces().map(|(id, piece, support)| Standing { id, piece, support }).collect(),
            next_id: site.next_id,
            unsettled: site.unsettled,
        }
    }
}

impl TryFrom<StoredSite> for Site {
    type Error = SiteError;

    fn try_from(stored: StoredSite) -> Result<Self, SiteError> {
        let mut site = Self::new(&stored.rocks)?;
        for Standing { id, piece, support } in stored.pieces {
            if !(site.next_id..stored.next_id).contains(&id) {
                return Err(SiteError::Disordered);
            }
            site.next_id = id;
            site.place(piece)?;
            site.nodes.entry(id).and_modify(|node| node.support = support);
        }
        Ok(Self { next_id: stored.next_id, unsettled: stored.unsettled, ..site })
    }
}
