# Writes RSpec's results as JSON lines. It is no formatter, so the project's own formatters are left as they are.
module ZlListener
  class << self
    attr_accessor :reporter

    def open
      @pid = Process.pid
      @file = File.open(File.join(__dir__, "#{@pid}-#{Time.now.strftime('%s%N')}.events"), "a")
      @file.sync = true
      write(event: "start")
    end

    # The json library is not loaded: that would add to_json to every object of the project.
    def write(event)
      return unless Process.pid == @pid

      fields = event.map { |key, value| "\"#{key}\":#{value.is_a?(String) ? quote(value) : value}" }
      @file.write("{#{fields.join(',')}}\n")
    end

    def quote(text)
      valid = text.dup.force_encoding("UTF-8").scrub
      "\"#{valid.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}\""
    end

    # A shared example belongs to the file that includes it.
    def describe(example)
      path = File.expand_path(example.metadata[:rerun_file_path], @root)
      line = example.location_rerun_argument[/:(\d+)\z/, 1] || example.metadata[:line_number]
      { key: example.id, name: example.full_description.strip, file: path, line: line.to_i }
    end

    def start(example)
      write(describe(example).merge(event: "begin"))
    end

    def result(example, outcome)
      (@seen ||= {})[example.id] = true
      event = describe(example).merge(event: "test", outcome: outcome)
      event.merge!(failure(example.execution_result.exception, event[:file])) if outcome == "failed"
      write(event)
    end

    # With fit or fdescribe, RSpec says nothing of the other examples.
    def skip_unfocused
      return unless RSpec.world.filter_manager.inclusions.rules.key?(:focus)

      RSpec.world.all_examples.each { |example| result(example, "skipped") unless @seen&.key?(example.id) }
    end

    def failure(error, path)
      frames = Array(error.backtrace).grep_v(%r{/lib/rspec/|/rspec-[\w.-]+/})
      own = frames.find { |frame| frame.start_with?("#{path}:") }
      details = { message: "#{error.class}: #{error.message}", unloaded: !own.nil? && own == frames.first && missing_name?(error) }
      details[:line] = own.delete_prefix("#{path}:").to_i if own
      details
    end

    # A call on nil, or on another built-in value, comes from a wrong result and not from a missing name.
    def missing_name?(error)
      return false unless error.is_a?(NameError)
      return true if error.receiver.is_a?(Module)

      Array(Object.const_source_location(error.receiver.class.name)).any?
    rescue StandardError
      false
    end

    def expect(count)
      @expected = count
    end

    def close
      ran = @seen.to_h.size
      problem = if RSpec.world.non_example_failure then "RSpec met an error outside of its examples"
                elsif RSpec.configuration.dry_run? then "RSpec made a dry run"
                elsif ran < @expected.to_i then "RSpec ran #{ran} of #{@expected} examples"
                end
      problem ? write(event: "incomplete", message: problem) : skip_unfocused
      write(event: "end")
    end
  end

  @root = Dir.pwd

  # A spec may make reporters of its own, so only the first one that starts is heard.
  module Reporter
    def start(count, *)
      unless ZlListener.reporter
        ZlListener.reporter = self
        ZlListener.expect(count)
      end
      super
    end

    def example_started(example)
      ZlListener.start(example) if equal?(ZlListener.reporter)
      super
    end

    def example_passed(example)
      ZlListener.result(example, "passed") if equal?(ZlListener.reporter)
      super
    end

    def example_failed(example)
      ZlListener.result(example, "failed") if equal?(ZlListener.reporter)
      super
    end

    def example_pending(example)
      ZlListener.result(example, "skipped") if equal?(ZlListener.reporter)
      super
    end

    def notify_non_example_exception(error, context)
      ZlListener.write(event: "unbuilt", message: "#{context}\n#{error.class}: #{error.message}") unless ZlListener.reporter
      super
    end

    def finish
      ZlListener.close if equal?(ZlListener.reporter)
      super
    end
  end

  # A replay runs some of the files that the project's own arguments and patterns give.
  module Configuration
    WANTED = ENV.delete("ZL_RSPEC_FILES").to_s.split("\n").map { |name| File.expand_path(name) }

    def files_to_run
      return super if WANTED.empty? || !equal?(RSpec.configuration) || ZlListener.reporter

      super.select { |name| WANTED.include?(File.expand_path(name)) }
    end
  end
end

if ENV["ZL_IN_RUNNER"].to_s.empty?
  ENV["ZL_IN_RUNNER"] = "1"
  ZlListener.open
  RSpec::Core::Reporter.prepend(ZlListener::Reporter)
  RSpec::Core::Configuration.prepend(ZlListener::Configuration)
end
