// Package blobtest lets one test suite run on every kind of store.
package blobtest

import (
	"crypto/rand"
	"os"
	"strings"
)

// S3Settings returns the settings for a new, empty bucket on the server that
// CROW_TEST_S3_ENDPOINT, CROW_TEST_S3_ACCESS_KEY and CROW_TEST_S3_SECRET_KEY
// name, or nil if they name none. The bucket is not removed afterwards.
func S3Settings() map[string]string {
	if os.Getenv("CROW_TEST_S3_ENDPOINT") == "" {
		return nil
	}
	settings := map[string]string{"S3_BUCKET": "crow-test-" + strings.ToLower(rand.Text())}
	for _, name := range []string{"S3_ENDPOINT", "S3_ACCESS_KEY", "S3_SECRET_KEY"} {
		settings[name] = os.Getenv("CROW_TEST_" + name)
	}
	return settings
}
