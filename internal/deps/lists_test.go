package deps

import "testing"

func pom(version, more string) string {
	return "<project><properties><v>" + version + "</v></properties>" + more +
		"<dependencies><dependency><artifactId>a</artifactId><version>${v}</version></dependency></dependencies></project>"
}

func TestOnlyADifferentListIsAChange(t *testing.T) {
	tests := []struct{ file, original, sameList, otherList string }{
		{
			file:      "package.json",
			original:  `{"dependencies":{"a":"1","b":"1"}}`,
			sameList:  "\uFEFF{\"version\":\"2\",\r\n\"dependencies\":{\"b\":\"1\",\"a\":\"1\"}}",
			otherList: `{"dependencies":{"a":"1","b":"1"},"devDependencies":{"c":"1"}}`,
		},
		{
			file:      "go.mod",
			original:  "module m\nrequire a.com/a v1.0.0\n",
			sameList:  "module m\ngo 1.22\nrequire (\n\ta.com/a v1.0.0 // why\n)\n",
			otherList: "module m\nrequire a.com/a v1.0.0\nreplace a.com/a => ../a\n",
		},
		{
			file:      "a/Cargo.toml",
			original:  "[dependencies]\na = '1'\n",
			sameList:  "[package]\nversion = '2'\n[dependencies]\na = \"1\"\n",
			otherList: "[dependencies]\na = '1'\n[target.x.dependencies]\nb = '1'\n",
		},
		{
			file:      "pyproject.toml",
			original:  "[project]\ndependencies = ['a']\n",
			sameList:  "[project]\nversion = '2'\ndependencies = [\n'a',\n]\n",
			otherList: "[project]\ndependencies = ['a', 'b']\n",
		},
		{
			file:      "requirements.txt",
			original:  "a==1\nb\n",
			sameList:  "# why\nb  # this\r\n\na == 1\n",
			otherList: "a==2\nb\n",
		},
		{
			file:      "pom.xml",
			original:  pom("1", ""),
			sameList:  pom("1", "<name>x</name>"),
			otherList: pom("2", ""),
		},
		{
			file:      "build.gradle",
			original:  "implementation 'a:a:1'\n",
			sameList:  "version = 2\nimplementation 'a:a:1'\n",
			otherList: "implementation 'a:a:1'\ntestImplementation('b:b:1')\n",
		},
	}
	for _, test := range tests {
		t.Run(test.file, func(t *testing.T) {
			if Changed(test.file, []byte(test.original), []byte(test.sameList)) {
				t.Error("the same list counts as a change")
			}
			if !Changed(test.file, []byte(test.original), []byte(test.otherList)) {
				t.Error("another list is no change")
			}
			if !Changed(test.file, nil, []byte(test.original)) {
				t.Error("a new list is no change")
			}
		})
	}
}
