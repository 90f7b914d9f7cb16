package digest

import "testing"

func TestTLSIsRequiredExceptOnLoopback(t *testing.T) {
	for host, want := range map[string]string{
		"127.0.0.1": "NoTLS", "::1": "NoTLS", "localhost": "NoTLS",
		"smtp.example.org": "TLSMandatory", "192.0.2.1": "TLSMandatory", "localhost.example.org": "TLSMandatory",
	} {
		client, err := relay{host: host, port: 25}.client() // it does not dial
		if err != nil || client.TLSPolicy() != want {
			t.Errorf("%s: want %s (%v)", host, want, err)
		}
	}
}
