package deps

import "testing"

func TestOnlyADifferentListIsAChange(t *testing.T) {
	pom := func(version, rest string) string {
		return "<project><properties><v>" + version + "</v></properties>" + rest + "<dependencies><dependency><artifactId>a</artifactId><version>${v}</version></dependency></dependencies></project>"
	}
	for name, versions := range map[string][3]string{
		"package.json":     {`{"dependencies":{"a":"1","b":"1"}}`, "\uFEFF{\"version\":\"2\",\r\n\"dependencies\":{\"b\":\"1\",\"a\":\"1\"}}", `{"dependencies":{"a":"1","b":"1"},"devDependencies":{"c":"1"}}`},
		"go.mod":           {"module m\nrequire a.com/a v1.0.0\n", "module m\ngo 1.22\nrequire (\n\ta.com/a v1.0.0 // why\n)\n", "module m\nrequire a.com/a v1.0.0\nreplace a.com/a => ../a\n"},
		"a/Cargo.toml":     {"[dependencies]\na = '1'\n", "[package]\nversion = '2'\n[dependencies]\na = \"1\"\n", "[dependencies]\na = '1'\n[target.x.dependencies]\nb = '1'\n"},
		"pyproject.toml":   {"[project]\ndependencies = ['a']\n", "[project]\nversion = '2'\ndependencies = [\n'a',\n]\n", "[project]\ndependencies = ['a', 'b']\n"},
		"requirements.txt": {"a==1\nb\n", "# why\nb  # this\r\n\na == 1\n", "a==2\nb\n"},
		"pom.xml":          {pom("1", ""), pom("1", "<name>x</name>"), pom("2", "")},
		"build.gradle":     {"implementation 'a:a:1'\n", "version = 2\nimplementation 'a:a:1'\n", "implementation 'a:a:1'\ntestImplementation('b:b:1')\n"},
	} {
		if Changed(name, []byte(versions[0]), []byte(versions[1])) || !Changed(name, []byte(versions[0]), []byte(versions[2])) || !Changed(name, nil, []byte(versions[0])) {
			t.Errorf("%s is misjudged", name)
		}
	}
}
