package secret

import "testing"

func TestMask(t *testing.T) {
	for given, want := range map[string]string{
		"key sk-" + "abcdefghijklmnopqrstuv.":       "key [masked].",
		"密钥是AKIA" + "ABCDEFGHIJKLMNOP":              "密钥是[masked]",
		"API_TOKEN=abcdefgh go test":                "API_TOKEN=[masked] go test",
		`{"password": "hunter22"}`:                  `{"password": "[masked]"}`,
		"postgres://app:pw@db/shop":                 "postgres://app:[masked]@db/shop",
		"-----BEGIN RSA PRIVATE" + " KEY-----\nabc": "[masked]",
	} {
		if got := Mask(given); got != want || Mask(got) != want {
			t.Errorf("Mask(%q) = %q, want %q", given, got, want)
		}
	}
	for _, harmless := range []string{"the token: expired", "TOKEN=$TOKEN make", "task-management-for-the-whole-team",
		"https://example.com:8080/a@b"} {
		if got := Mask(harmless); got != harmless {
			t.Errorf("Mask(%q) = %q", harmless, got)
		}
	}
}
