//! Bodies in both directions, which count against the memory budget for as long as they are held.

use http_body_util::BodyExt;
use hyper::{
    StatusCode,
    body::{Body, Bytes, Incoming},
};
use tokio::time::timeout;

use crate::{
    adapter::ErrorResponse,
    limits::{BODY_BYTES, BODY_PATIENCE, STALL_PATIENCE, Share},
};

/// Refuses as soon as it can tell, without waiting for the rest.
pub async fn read(mut body: Incoming, share: &mut Share) -> Result<Vec<u8>, ErrorResponse> {
    let too_slow = |_| ErrorResponse::with_status(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time");
    let whole = async {
        if body.size_hint().lower() > BODY_BYTES as u64 {
            return Err(ErrorResponse::over_bytes(BODY_BYTES));
        }
        let mut bytes = Vec::new();
        while let Some(frame) = timeout(STALL_PATIENCE, body.frame()).await.map_err(too_slow)? {
            let frame = frame.map_err(|_| ErrorResponse::invalid(None, "the body did not arrive whole"))?;
            let data = frame.into_data().unwrap_or_default();
            if bytes.len() + data.len() > BODY_BYTES {
                return Err(ErrorResponse::over_bytes(BODY_BYTES));
            }
            if !share.grow(data.len()) {
                return Err(ErrorResponse::out_of_memory(None));
            }
            bytes.extend_from_slice(&data);
        }
        Ok(bytes)
    };
    timeout(BODY_PATIENCE, whole).await.map_err(too_slow)?
}

/// `bytes`, which keep `share` until the last of them has been sent.
pub fn holding(bytes: Bytes, share: Share) -> Bytes {
    struct Held {
        bytes: Bytes,
        _share: Share,
    }

    impl AsRef<[u8]> for Held {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }

    Bytes::from_owner(Held { bytes, _share: share })
}
