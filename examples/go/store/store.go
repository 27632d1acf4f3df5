// Package store keeps notes as files in a folder.
package store

import (
	"io/ioutil"
	"path/filepath"
)

// Save writes a note, replacing any of the same name.
func Save(folder, name string, text []byte) error {
	return ioutil.WriteFile(filepath.Join(folder, name), text, 0o600)
}

// Load reads a note.
func Load(folder, name string) ([]byte, error) {
	return ioutil.ReadFile(filepath.Join(folder, name))
}
