// Package inbox takes notes in from streams.
package inbox

import (
	"io"
	"io/ioutil"

	"notes/store"
)

const mostBytes = 1 << 20

// Receive saves the start of a stream as a note.
func Receive(folder, name string, from io.Reader) error {
	text, err := ioutil.ReadAll(io.LimitReader(from, mostBytes))
	if err != nil {
		return err
	}
	return store.Save(folder, name, text)
}
