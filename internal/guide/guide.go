// Package guide recommends commands for a situation that is described in English, Chinese or Japanese.
package guide

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/text"
)

// Advice is one recommendation.
type Advice struct {
	Scenario string   `json:"scenario"`
	Reason   string   `json:"reason"`
	Commands []string `json:"commands"`
}

// State is what is known of the project.
type State struct {
	Initialised bool
	// Steps is what the active workflow needs next, if there is one.
	Steps []string
}

// Languages lists the languages that advice comes in.
func Languages() []string { return []string{"en", "zh", "ja"} }

type scenario struct {
	keywords string
	// wording holds "name: reason" in each language.
	wording  [3]string
	commands []string
}

var (
	adopt = scenario{"init,adopt,install,setup,set up,new project,初始化,接入,导入,新项目,安装,導入,初期化,新規,インストール",
		[3]string{"Adopting zl: set the project up, then connect the agent", "接入 zl: 先初始化项目，再接入智能体", "zl の導入: プロジェクトを初期化してからエージェントにつなぐ"},
		[]string{"zl init", "zl runtime install --runtime claude-code", "zl doctor"}}
	resume = [3]string{"Work in progress: these steps clear the active workflow's gates", "进行中的工作: 以下步骤可通过当前工作流的关卡", "進行中の作業: 次の手順で現在のワークフローのゲートを通せる"}
)

func scenarios() []scenario {
	return []scenario{
		{"bug,bugs,fix,debug,broken,fail,fails,failing,error,crash,wrong,缺陷,异常,调查,定位,修复,报错,失败,不具合,バグ,障害,修正,調査,エラー,失敗",
			[3]string{"A fault: diagnose it first, and fix it when asked", "缺陷调查: 先诊断，用户要求后再修复", "不具合の調査: まず診断し、依頼されてから修正する"},
			[]string{`zl debug "REQUEST"`, `zl debug "REQUEST" --intent fix`, "zl check"}},
		{"done,finish,finished,complete,merge,commit,verify,ready,完成,提交,检查,验证,合并,完了,検証,マージ,確認",
			[3]string{"Before finishing: prove the work, then ask for acceptance", "完成前检查: 先证明结果，再请用户验收", "完了前の確認: 結果を証明してから承認を求める"},
			[]string{"zl check", "zl completion-check", "zl workflow complete"}},
		{"feature,implement,build,add,plan,功能,实现,开发,计划,機能,実装,開発,計画",
			[3]string{"New work: plan it, then carry it out", "新功能: 先计划，再执行", "新しい作業: 計画してから実行する"},
			[]string{`zl plan-phase "REQUEST"`, `zl execute-phase "REQUEST"`}},
		{"spec,specification,requirement,requirements,document,documents,docs,unclear,文档,需求,规格,讨论,仕様,要件,文書,議事",
			[3]string{"Requirements: settle what is open, then write it down", "需求与文档: 先解决未决问题，再写成规格", "要件と文書: 未決事項を決めてから仕様に書く"},
			[]string{`zl discuss-phase "REQUEST"`, `zl spec-phase "REQUEST"`}},
		{"ui,design,screen,page,layout,界面,页面,设计,画面,デザイン",
			[3]string{"An interface: decide how it looks and behaves", "界面设计: 先确定外观与行为", "画面設計: 見た目と動作を先に決める"}, []string{`zl ui-phase "REQUEST"`}},
		{"review,impact,risk,branch,pull request,评审,审查,影响,风险,レビュー,影響,リスク",
			[3]string{"A review: judge a change without touching it", "评审: 只评判改动，不做修改", "レビュー: 変更に手を加えずに判断する"},
			[]string{`zl code-review "REQUEST"`, "zl check --base main", "zl graph impact"}},
		{"unattended,overnight,autonomous,automatically,milestone,milestones,自动,里程碑,授权,自動,マイルストーン,無人",
			[3]string{"Unattended work: bound it with a grant", "无人值守: 用授权限定范围", "無人での作業: 許可の範囲を先に決める"},
			[]string{"zl workflow authorize --help", "zl workflow authorization-status"}},
		{"privacy,confidential,offline,secret,license,licence,leak,保密,安全,外发,隐私,许可证,商用,機密,外部送信,ライセンス,オフライン",
			[3]string{"A confidential project: keep it local, and check its licences", "保密项目: 保持本地运行并检查许可证", "機密プロジェクト: 外部に出さず、ライセンスを確かめる"},
			[]string{"zl offline-lock", "zl privacy audit", "zl outbound-audit", "zl license audit"}},
		{"status,progress,report,demo,dashboard,cockpit,状态,演示,汇报,进度,状況,報告,進捗",
			[3]string{"Where things stand: read the record", "状态汇报: 查看记录", "状況の報告: 記録を見る"}, []string{"zl next", "zl workflow list", "zl cockpit build"}},
		adopt,
	}
}

// Language guesses the language of a question from its script.
func Language(question string) string {
	switch {
	case strings.ContainsFunc(question, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }):
		return "ja"
	case strings.ContainsFunc(question, func(r rune) bool { return unicode.Is(unicode.Han, r) }):
		return "zh"
	}
	return "en"
}

// Recommend gives up to three pieces of advice: what the project's state calls for, then what fits the question best.
func Recommend(question, language string, state State) []Advice {
	score := func(s scenario) int {
		return len(slices.DeleteFunc(strings.Split(s.keywords, ","), func(keyword string) bool { return !text.Quotes(question, keyword) }))
	}
	fitting := slices.DeleteFunc(scenarios(), func(s scenario) bool { return score(s) == 0 })
	slices.SortStableFunc(fitting, func(a, b scenario) int { return score(b) - score(a) })
	if len(fitting) == 0 {
		fitting = scenarios()
	}
	if !state.Initialised {
		fitting = append([]scenario{adopt}, slices.DeleteFunc(fitting, func(s scenario) bool { return s.keywords == adopt.keywords })...)
	} else if len(state.Steps) > 0 {
		fitting = append([]scenario{{wording: resume, commands: state.Steps}}, fitting...)
	}
	var advice []Advice
	for _, s := range fitting[:min(len(fitting), 3)] {
		name, reason, _ := strings.Cut(s.wording[max(slices.Index(Languages(), language), 0)], ": ")
		advice = append(advice, Advice{name, reason, s.commands})
	}
	return advice
}
