package testedit

import "testing"

func FuzzExplain(f *testing.F) {
	f.Add("a_test.go", "func TestA(t *testing.T) { want(t, 1) }\n", "func TestA(t *testing.T) { want(t, 2) }\n")
	f.Add("test_a.py", "class A:\n    def test_a(self):\n        assert f() == 1\n", "def test_a():\n    pass\n")
	f.Add("a.test.js", "describe('a', () => { it(`b`, () => expect(1).toBe(1)) })", "it.skip('b', () => {})")
	f.Add("a_spec.rb", "it 'a' do\n  expect(1).to eq 1\nend\n", "")
	f.Add("a.rs", "#[test]\nfn a() { assert_eq!(f(), 1); }\n", "#[test]\n#[ignore]\nfn a() {}\n")
	f.Fuzz(func(t *testing.T, name, before, after string) {
		change := NewChange([]File{{Path: name, Old: before, New: after}}, nil)
		for _, declared := range change.Reached() {
			if declared.File != name {
				t.Errorf("%+v is in another file", declared)
			}
		}
	})
}
