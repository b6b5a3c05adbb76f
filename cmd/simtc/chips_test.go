package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualListsTheChips(t *testing.T) {
	var table strings.Builder
	if err := listChips(&table); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/chips.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(page), table.String()) {
		t.Errorf("docs/chips.md should have this table:\n%s", &table)
	}
}
