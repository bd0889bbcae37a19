//! What a shard of `refute` writes into its part.

use serde::Serialize;

use super::campaign::{Campaigns, Details};
use super::witness::Witness;
use crate::error::Result;
use crate::instance::Target;
use crate::spec::Parts;

/// The campaigns of each search, and then their details in the same order. A part may end before the details.
#[derive(Serialize)]
pub(crate) struct ShardResults(Vec<Campaigns>, Vec<Vec<Details<Witness>>>);

impl ShardResults {
    pub fn new(searches: Vec<Campaigns>) -> Self {
        let details =
            searches.iter().map(|own| own.iter().map(|campaign| campaign.details.clone()).collect()).collect();
        Self(searches, details)
    }

    /// For each part, the campaigns of each search.
    pub fn unpack(parts: &Parts) -> Result<Vec<Vec<Campaigns>>> {
        let mut shards: Vec<Vec<Campaigns>> = parts.unpack()?;
        for (searches, part) in shards.iter_mut().zip(parts.each()) {
            let details = part.unpack::<(Vec<Campaigns>, Vec<Vec<Details<Witness>>>)>().map(|(_, details)| details);
            let mut details = details.into_iter().flatten().flatten();
            for campaign in searches.iter_mut().flatten() {
                // With no details, a search ended at its first find.
                let find = campaign.best.clone().filter(|_| campaign.is_find);
                let of_line = |line| find.clone().filter(|witness| witness.target == Target::Line(line));
                let fallen = (0..campaign.lines.len()).map(of_line).collect();
                campaign.details =
                    details.next().unwrap_or(Details { fallen, is_complete: campaign.is_find, ..Details::default() });
            }
        }
        Ok(shards)
    }
}
