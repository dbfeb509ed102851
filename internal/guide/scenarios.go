package guide

// A scenario is a situation that a question may describe.
type scenario struct {
	keywords []string
	// wording is keyed by language.
	wording  map[string]wording
	commands []string
}

type wording struct {
	name   string
	reason string
}

// adoption is for a project that zl has not been set up in.
func adoption() scenario {
	return scenario{
		keywords: []string{
			"init", "adopt", "install", "setup", "set up", "new project",
			"初始化", "接入", "导入", "新项目", "安装", "導入", "初期化", "新規", "インストール",
		},
		wording: map[string]wording{
			"en": {name: "Adopting zl", reason: "set the project up, then connect the agent"},
			"zh": {name: "接入 zl", reason: "先初始化项目，再接入智能体"},
			"ja": {name: "zl の導入", reason: "プロジェクトを初期化してからエージェントにつなぐ"},
		},
		commands: []string{"zl init", "zl runtime install --runtime claude-code", "zl doctor"},
	}
}

// resumption is for a project whose active workflow still needs the steps.
func resumption(steps []string) scenario {
	return scenario{
		wording: map[string]wording{
			"en": {name: "Work in progress", reason: "these steps clear the active workflow's gates"},
			"zh": {name: "进行中的工作", reason: "以下步骤可通过当前工作流的关卡"},
			"ja": {name: "進行中の作業", reason: "次の手順で現在のワークフローのゲートを通せる"},
		},
		commands: steps,
	}
}

// everydayScenarios lists the scenarios of a project that is set up. Of two that fit equally well, the earlier wins.
func everydayScenarios() []scenario {
	return []scenario{
		{
			keywords: []string{
				"bug", "bugs", "fix", "debug", "broken", "fail", "fails", "failing", "error", "crash", "wrong",
				"缺陷", "异常", "调查", "定位", "修复", "报错", "失败", "不具合", "バグ", "障害", "修正", "調査", "エラー", "失敗",
			},
			wording: map[string]wording{
				"en": {name: "A fault", reason: "diagnose it first, and fix it when asked"},
				"zh": {name: "缺陷调查", reason: "先诊断，用户要求后再修复"},
				"ja": {name: "不具合の調査", reason: "まず診断し、依頼されてから修正する"},
			},
			commands: []string{`zl debug "REQUEST"`, `zl debug "REQUEST" --intent fix`, "zl check"},
		},
		{
			keywords: []string{
				"done", "finish", "finished", "complete", "merge", "commit", "verify", "ready",
				"完成", "提交", "检查", "验证", "合并", "完了", "検証", "マージ", "確認",
			},
			wording: map[string]wording{
				"en": {name: "Before finishing", reason: "prove the work, then ask for acceptance"},
				"zh": {name: "完成前检查", reason: "先证明结果，再请用户验收"},
				"ja": {name: "完了前の確認", reason: "結果を証明してから承認を求める"},
			},
			commands: []string{"zl check", "zl completion-check", "zl workflow complete"},
		},
		{
			keywords: []string{
				"feature", "implement", "build", "add", "plan",
				"功能", "实现", "开发", "计划", "機能", "実装", "開発", "計画",
			},
			wording: map[string]wording{
				"en": {name: "New work", reason: "plan it, then carry it out"},
				"zh": {name: "新功能", reason: "先计划，再执行"},
				"ja": {name: "新しい作業", reason: "計画してから実行する"},
			},
			commands: []string{`zl plan-phase "REQUEST"`, `zl execute-phase "REQUEST"`},
		},
		{
			keywords: []string{
				"spec", "specification", "requirement", "requirements", "document", "documents", "docs", "unclear",
				"文档", "需求", "规格", "讨论", "仕様", "要件", "文書", "議事",
			},
			wording: map[string]wording{
				"en": {name: "Requirements", reason: "settle what is open, then write it down"},
				"zh": {name: "需求与文档", reason: "先解决未决问题，再写成规格"},
				"ja": {name: "要件と文書", reason: "未決事項を決めてから仕様に書く"},
			},
			commands: []string{`zl discuss-phase "REQUEST"`, `zl spec-phase "REQUEST"`},
		},
		{
			keywords: []string{
				"ui", "design", "screen", "page", "layout",
				"界面", "页面", "设计", "画面", "デザイン",
			},
			wording: map[string]wording{
				"en": {name: "An interface", reason: "decide how it looks and behaves"},
				"zh": {name: "界面设计", reason: "先确定外观与行为"},
				"ja": {name: "画面設計", reason: "見た目と動作を先に決める"},
			},
			commands: []string{`zl ui-phase "REQUEST"`},
		},
		{
			keywords: []string{
				"review", "impact", "risk", "branch", "pull request",
				"评审", "审查", "影响", "风险", "レビュー", "影響", "リスク",
			},
			wording: map[string]wording{
				"en": {name: "A review", reason: "judge a change without touching it"},
				"zh": {name: "评审", reason: "只评判改动，不做修改"},
				"ja": {name: "レビュー", reason: "変更に手を加えずに判断する"},
			},
			commands: []string{`zl code-review "REQUEST"`, "zl check --base main", "zl graph impact"},
		},
		{
			keywords: []string{
				"unattended", "overnight", "autonomous", "automatically", "milestone", "milestones",
				"自动", "里程碑", "授权", "自動", "マイルストーン", "無人",
			},
			wording: map[string]wording{
				"en": {name: "Unattended work", reason: "bound it with a grant"},
				"zh": {name: "无人值守", reason: "用授权限定范围"},
				"ja": {name: "無人での作業", reason: "許可の範囲を先に決める"},
			},
			commands: []string{"zl workflow authorize --help", "zl workflow authorization-status"},
		},
		{
			keywords: []string{
				"privacy", "confidential", "offline", "secret", "license", "licence", "leak",
				"保密", "安全", "外发", "隐私", "许可证", "商用", "機密", "外部送信", "ライセンス", "オフライン",
			},
			wording: map[string]wording{
				"en": {name: "A confidential project", reason: "keep it local, and check its licences"},
				"zh": {name: "保密项目", reason: "保持本地运行并检查许可证"},
				"ja": {name: "機密プロジェクト", reason: "外部に出さず、ライセンスを確かめる"},
			},
			commands: []string{"zl offline-lock", "zl privacy audit", "zl outbound-audit", "zl license audit"},
		},
		{
			keywords: []string{
				"status", "progress", "report", "demo", "dashboard", "cockpit",
				"状态", "演示", "汇报", "进度", "状況", "報告", "進捗",
			},
			wording: map[string]wording{
				"en": {name: "Where things stand", reason: "read the record"},
				"zh": {name: "状态汇报", reason: "查看记录"},
				"ja": {name: "状況の報告", reason: "記録を見る"},
			},
			commands: []string{"zl next", "zl workflow list", "zl cockpit build"},
		},
	}
}
