package secret

import "testing"

func TestMaskHidesCredentials(t *testing.T) {
	// The samples are written in two parts, so that no scanner takes them for real ones.
	tests := []struct{ given, want string }{
		{given: "key sk-" + "abcdefghijklmnopqrstuv.", want: "key [masked]."},
		{given: "密钥是AKIA" + "ABCDEFGHIJKLMNOP", want: "密钥是[masked]"},
		{given: "API_TOKEN=abcdefgh go test", want: "API_TOKEN=[masked] go test"},
		{given: `{"password": "hunter22"}`, want: `{"password": "[masked]"}`},
		{given: "postgres://app:pw@db/shop", want: "postgres://app:[masked]@db/shop"},
		{given: "-----BEGIN RSA PRIVATE" + " KEY-----\nabc", want: "[masked]"},
	}
	for _, test := range tests {
		if got := Mask(test.given); got != test.want {
			t.Errorf("Mask(%q) = %q, want %q", test.given, got, test.want)
		}
		if again := Mask(test.want); again != test.want {
			t.Errorf("masking %q again gives %q", test.want, again)
		}
	}
}

func TestMaskLeavesHarmlessText(t *testing.T) {
	samples := []string{
		"the token: expired",
		"TOKEN=$TOKEN make",
		"task-management-for-the-whole-team",
		"https://example.com:8080/a@b",
	}
	for _, sample := range samples {
		if got := Mask(sample); got != sample {
			t.Errorf("Mask(%q) = %q", sample, got)
		}
	}
}
