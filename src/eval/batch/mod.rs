//! Requests that are answered later: through a provider's batch API, or from a file on a cluster.

mod budget;
mod records;
mod remote;
mod request_file;
mod rounds;

pub use self::request_file::write_requests;
pub use self::rounds::ask;
