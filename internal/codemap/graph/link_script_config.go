package graph

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"
)

// tsconfig is what a tsconfig.json or jsconfig.json says about imports. Its folders are relative to the project's root.
type tsconfig struct {
	baseURL string
	outDir  string
	rootDir string
	// paths maps patterns to targets, which are relative to baseURL or, without one, to pathsDir.
	paths    map[string][]string
	pathsDir string
}

// tsconfigFile is a config as it is written.
type tsconfigFile struct {
	// Extends is one name or a list.
	Extends         json.RawMessage
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL, OutDir, RootDir *string
		Paths                    map[string][]string
	}
}

// override takes whatever other sets.
func (c *tsconfig) override(other tsconfig) {
	c.baseURL = cmp.Or(other.baseURL, c.baseURL)
	c.outDir = cmp.Or(other.outDir, c.outDir)
	c.rootDir = cmp.Or(other.rootDir, c.rootDir)
	if other.paths != nil {
		c.paths = other.paths
		c.pathsDir = other.pathsDir
	}
}

// readConfigs reads each folder's config. A tsconfig.json takes the place of a jsconfig.json beside it.
func (s scriptLinker) readConfigs() {
	for _, base := range []string{"jsconfig.json", "tsconfig.json"} {
		for _, dir := range s.foldersWith(base) {
			own, references := s.readConfig(path.Join(dir, base), map[string]bool{})
			configs := []tsconfig{own}
			for _, name := range references { // a root config often only points at the real ones
				referenced, _ := s.readConfig(name, map[string]bool{})
				configs = append(configs, referenced)
			}
			s.configsByDir[dir] = configs
		}
	}
}

// readConfig returns a config with those that it extends, and the files of those that it refers to. Seen stops a cycle.
func (s scriptLinker) readConfig(name string, seen map[string]bool) (config tsconfig, references []string) {
	if seen[name] {
		return tsconfig{}, nil
	}
	seen[name] = true
	var file tsconfigFile
	s.readJSON(name, &file)
	dir := path.Dir(name)

	for _, extended := range stringsIn(file.Extends) {
		for _, parentName := range s.extendedFile(dir, extended) {
			parent, _ := s.readConfig(parentName, seen)
			config.override(parent)
		}
	}
	fromRoot := func(written *string) string {
		if written == nil {
			return ""
		}
		return path.Join(dir, *written)
	}
	options := file.CompilerOptions
	config.override(tsconfig{
		baseURL:  fromRoot(options.BaseURL),
		outDir:   fromRoot(options.OutDir),
		rootDir:  fromRoot(options.RootDir),
		paths:    options.Paths,
		pathsDir: dir,
	})

	for _, reference := range file.References {
		references = append(references, s.configFile(path.Join(dir, reference.Path))...)
	}
	return config, references
}

// extendedFile finds the config that one in dir extends, by its path or through a package of the project.
func (s scriptLinker) extendedFile(dir, extended string) []string {
	if p := s.packageByName[packageName(extended)]; p != nil {
		return s.configFile(path.Clean(p.dir + strings.TrimPrefix(extended, p.Name)))
	}
	return s.configFile(path.Join(dir, extended))
}

func (s scriptLinker) configFile(name string) []string {
	return s.first(name, name+".json", path.Join(name, "tsconfig.json"))
}

// resolveByConfig applies the paths and the baseUrl of the configs that govern a folder.
// Where they lead to no file, it reports whether the specifier is still an alias for something in the project.
func (s scriptLinker) resolveByConfig(dir, specifier string) (targets []string, isAlias bool) {
	for _, config := range nearest(s.configsByDir, dir) {
		pattern, star := bestPattern(config.paths, specifier)
		base := cmp.Or(config.baseURL, config.pathsDir)
		for _, target := range config.paths[pattern] {
			if found := s.fileOrFolder(path.Join(base, strings.Replace(target, "*", star, 1))); found != nil {
				return found, true
			}
			// A bare star also matches every outside package.
			if pattern != "*" && !within(target, "node_modules") {
				isAlias = true
			}
		}
		if config.baseURL == "" {
			continue
		}
		if found := s.fileOrFolder(path.Join(config.baseURL, specifier)); found != nil {
			return found, true
		}
	}
	return nil, isAlias
}
