package deps

import "testing"

func pom(version, rest string) string {
	const dependencies = "<dependencies><dependency><artifactId>a</artifactId><version>${v}</version></dependency></dependencies>"
	return "<project><properties><v>" + version + "</v></properties>" + rest + dependencies + "</project>"
}

func TestOnlyADifferentListIsAChange(t *testing.T) {
	for name, file := range map[string]struct{ old, same, different string }{
		"package.json": {
			old:       `{"dependencies":{"a":"1","b":"1"}}`,
			same:      "\uFEFF{\"version\":\"2\",\r\n\"dependencies\":{\"b\":\"1\",\"a\":\"1\"}}",
			different: `{"dependencies":{"a":"1","b":"1"},"devDependencies":{"c":"1"}}`,
		},
		"go.mod": {
			old:       "module m\nrequire a.com/a v1.0.0\n",
			same:      "module m\ngo 1.22\nrequire (\n\ta.com/a v1.0.0 // why\n)\n",
			different: "module m\nrequire a.com/a v1.0.0\nreplace a.com/a => ../a\n",
		},
		"a/Cargo.toml": {
			old:       "[dependencies]\na = '1'\n",
			same:      "[package]\nversion = '2'\n[dependencies]\na = \"1\"\n",
			different: "[dependencies]\na = '1'\n[target.x.dependencies]\nb = '1'\n",
		},
		"pyproject.toml": {
			old:       "[project]\ndependencies = ['a']\n",
			same:      "[project]\nversion = '2'\ndependencies = [\n'a',\n]\n",
			different: "[project]\ndependencies = ['a', 'b']\n",
		},
		"requirements.txt": {old: "a==1\nb\n", same: "# why\nb  # this\r\n\na == 1\n", different: "a==2\nb\n"},
		"pom.xml":          {old: pom("1", ""), same: pom("1", "<name>x</name>"), different: pom("2", "")},
		"build.gradle": {
			old:       "implementation 'a:a:1'\n",
			same:      "version = 2\nimplementation 'a:a:1'\n",
			different: "implementation 'a:a:1'\ntestImplementation('b:b:1')\n",
		},
	} {
		if Changed(name, []byte(file.old), []byte(file.same)) {
			t.Errorf("%s: the same list counts as changed", name)
		}
		if !Changed(name, []byte(file.old), []byte(file.different)) {
			t.Errorf("%s: a different list counts as the same", name)
		}
		if !Changed(name, nil, []byte(file.old)) {
			t.Errorf("%s: a new list is no change", name)
		}
	}
}
