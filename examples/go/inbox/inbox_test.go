package inbox

import (
	"strings"
	"testing"

	"notes/store"
)

func TestAReceivedNoteCanBeLoaded(t *testing.T) {
	folder := t.TempDir()
	if err := Receive(folder, "shopping", strings.NewReader("milk")); err != nil {
		t.Fatal(err)
	}
	if text, err := store.Load(folder, "shopping"); err != nil || string(text) != "milk" {
		t.Fatalf("got %q, %v", text, err)
	}
}
