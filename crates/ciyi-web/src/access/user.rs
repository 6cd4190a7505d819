//! Which user of this machine is at the other end of a connection.
//!
//! A proxy may add no header at all, but it runs as a user of its own. Linux tells whose a socket
//! is in one lookup, where `/proc/net/tcp` would list every socket.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

/// The user that the server runs as, if the system tells.
#[derive(Clone, Copy)]
pub(crate) struct OwnUser(Option<u32>);

impl OwnUser {
    pub fn of_listener(address: SocketAddr) -> Self {
        let nobody = match address {
            SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
            SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
        };
        Self(user_of_socket(address, nobody))
    }

    /// False only if the system tells, and does not name this user.
    pub fn may_be_behind(self, client: SocketAddr, server: SocketAddr) -> bool {
        self.0.is_none() || self.0 == user_of_socket(client, server)
    }
}

#[cfg(target_os = "linux")]
fn user_of_socket(local: SocketAddr, remote: SocketAddr) -> Option<u32> {
    use netlink_packet_core::{NLM_F_REQUEST, NetlinkMessage, NetlinkPayload};
    use netlink_packet_sock_diag::SockDiagMessage;
    use netlink_packet_sock_diag::constants::{AF_INET, AF_INET6, IPPROTO_TCP};
    use netlink_packet_sock_diag::inet::{ExtensionFlags, InetRequest, SocketId, StateFlags};
    use netlink_sys::Socket;

    const ANY_COOKIE: [u8; 8] = [0xFF; 8];
    let mut request = NetlinkMessage::from(SockDiagMessage::InetRequest(InetRequest {
        family: if local.is_ipv4() { AF_INET } else { AF_INET6 },
        protocol: IPPROTO_TCP,
        extensions: ExtensionFlags::empty(),
        states: StateFlags::all(),
        socket_id: SocketId {
            source_address: local.ip(),
            source_port: local.port(),
            destination_address: remote.ip(),
            destination_port: remote.port(),
            interface_id: 0,
            cookie: ANY_COOKIE,
        },
    }));
    request.header.flags = NLM_F_REQUEST;
    request.finalize();
    let mut bytes = vec![0; request.buffer_len()];
    request.serialize(&mut bytes);

    let kernel = Socket::new(libc::NETLINK_SOCK_DIAG).ok()?;
    // The answer is there by the time that the request has been sent.
    kernel.set_nonblocking(true).ok()?;
    kernel.send(&bytes, 0).ok()?;
    let (answer, _) = kernel.recv_from_full().ok()?;
    match NetlinkMessage::deserialize(&answer).ok()?.payload {
        // A socket that has been closed has no inode, and may be listed as root's.
        NetlinkPayload::InnerMessage(SockDiagMessage::InetResponse(socket)) => {
            (socket.header.inode != 0).then_some(socket.header.uid)
        }
        _ => None,
    }
}

#[cfg(not(target_os = "linux"))]
fn user_of_socket(_local: SocketAddr, _remote: SocketAddr) -> Option<u32> {
    None
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn only_an_open_socket_of_the_same_user_passes() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = listener.local_addr().unwrap();
        let stream = TcpStream::connect(server).unwrap();
        let (_accepted, client) = listener.accept().unwrap();
        let own = OwnUser::of_listener(server);
        let another = OwnUser(Some(own.0.unwrap() + 1));
        assert!(own.may_be_behind(client, server));
        assert!(!another.may_be_behind(client, server));
        drop(stream);
        assert!(!own.may_be_behind(client, server));
    }
}
