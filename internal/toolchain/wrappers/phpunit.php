<?php
// Runs before every PHP script. If the script is PHPUnit, it asks for a JUnit report.
(static function (): void {
    $arguments = $_SERVER['argv'] ?? [];
    $isPHPUnit = preg_match('/^(simple-)?phpunit(-[\d.]+)?(\.phar)?$/', basename($arguments[0] ?? ''));
    $onlyInforms = preg_grep('/^(-h$|--(help|version|atleast-version|check-version|list-|generate-|migrate-|warm-))/', $arguments);
    if (!$isPHPUnit || $onlyInforms || getenv('ZL_IN_RUNNER')) {
        return;
    }
    putenv('ZL_IN_RUNNER=1');
    $_ENV['ZL_IN_RUNNER'] = $_SERVER['ZL_IN_RUNNER'] = '1';

    $call = __DIR__ . '/call.' . uniqid((string) getmypid());
    mkdir($call);
    file_put_contents("$call/folder", $call);
    file_put_contents("$call/cwd", getcwd());

    $option = static function (string $name) use ($arguments): ?string {
        foreach ($arguments as $i => $argument) {
            if ($argument === $name) {
                return $arguments[$i + 1] ?? null;
            }
            if (strpos($argument, "$name=") === 0) {
                return substr($argument, strlen($name) + 1);
            }
        }
        return null;
    };
    $absolute = static function (string $path, string $folder): string {
        return substr($path, 0, 1) === '/' ? $path : "$folder/$path";
    };

    $given = $absolute($option('--configuration') ?? $option('-c') ?? '.', getcwd());
    $candidates = array_filter([$given, "$given/phpunit.xml", "$given/phpunit.dist.xml", "$given/phpunit.xml.dist"], 'is_file');
    $settingsFile = in_array('--no-configuration', $arguments, true) ? false : reset($candidates);
    $settings = $settingsFile ? preg_replace('/<!--.*?-->/s', '', file_get_contents($settingsFile)) : '';
    file_put_contents("$call/settings", implode(' ', $arguments) . "\n" . $settings);

    // PHPUnit writes only one JUnit report, so the project's own is copied from zl's.
    $own = $option('--log-junit');
    if ($own !== null) {
        $own = $absolute($own, getcwd());
    } elseif (!in_array('--no-logging', $arguments, true)
        && preg_match('/<(?:junit\s[^>]*outputFile|log\s(?=[^>]*"junit")[^>]*target)="([^"]+)"/', $settings, $found)) {
        $own = $absolute($found[1], dirname($settingsFile));
    }

    $changed = [$arguments[0], '--log-junit', "$call/report.xml"];
    for ($i = 1; $i < count($arguments); $i++) {
        if ($arguments[$i] === '--log-junit') {
            $i++;
        } elseif (strpos($arguments[$i], '--log-junit=') !== 0) {
            $changed[] = $arguments[$i];
        }
    }
    $_SERVER['argv'] = $GLOBALS['argv'] = $changed;
    $_SERVER['argc'] = $GLOBALS['argc'] = count($changed);

    $process = getmypid();
    register_shutdown_function(static function () use ($call, $own, $process): void {
        if (getmypid() !== $process) {
            return;
        }
        $error = error_get_last();
        if ($error && $error['type'] & (E_ERROR | E_PARSE | E_COMPILE_ERROR)) {
            file_put_contents("$call/fatal", "{$error['message']} in {$error['file']}:{$error['line']}");
        }
        if ($own !== null && is_file("$call/report.xml")) {
            is_dir(dirname($own)) || mkdir(dirname($own), 0777, true);
            copy("$call/report.xml", $own);
        }
    });
})();

// PHP has one auto_prepend_file, so the one that zl's has replaced is loaded here.
$zlPrepended = (static function (): string {
    $found = '';
    foreach (array_merge([php_ini_loaded_file()], explode(',', (string) php_ini_scanned_files())) as $file) {
        $file = trim((string) $file);
        if ($file !== '' && dirname($file) !== __DIR__) {
            $found = (@parse_ini_file($file) ?: [])['auto_prepend_file'] ?? $found;
        }
    }
    return $found;
})();
if ($zlPrepended !== '') {
    require_once $zlPrepended;
}
unset($zlPrepended);
