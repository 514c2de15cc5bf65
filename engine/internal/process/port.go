package process

import (
	"fmt"
	"math/rand/v2"
	"net"
	"syscall"
)

// The leased ports, and the locks above them, lie below the ports that Linux
// and macOS give to outgoing connections.
const (
	firstPort = 20000
	portCount = 6000
)

// LeasePort returns a free TCP port that no other lease on this machine holds.
// The lease is a UDP socket on a twin port, so it needs no file and ends with
// this process at the latest.
func LeasePort() (port int, release func(), err error) {
	loopback := net.IPv4(127, 0, 0, 1)
	start := rand.IntN(portCount)
	for i := range portCount {
		port = firstPort + (start+i)%portCount
		var lock *net.UDPConn
		if lock, err = net.ListenUDP("udp4", &net.UDPAddr{IP: loopback, Port: port + portCount}); err != nil {
			continue
		}
		release = func() { _ = lock.Close() }
		if err = checkFree(port); err == nil {
			return port, release, nil
		}
		release()
	}
	return 0, nil, fmt.Errorf("no port from %d to %d is free: %w", firstPort, firstPort+portCount-1, err)
}

func checkFree(port int) error {
	// A child forked while the socket is open would keep the port busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(socket) }()
	return syscall.Bind(socket, &syscall.SockaddrInet4{Port: port})
}
