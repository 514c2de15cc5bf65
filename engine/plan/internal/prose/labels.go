// Package prose finds what a plan's text states: labels, paths, commands and
// hints. It errs towards finding nothing, because a wrong acceptance command
// or dependency stops honest work.
package prose

import (
	"regexp"
	"strings"
	"unicode"

	"runplan/engine/plan/internal/markdown"
)

// Label is the meaning of a "Name:" at the start of a line.
type Label uint8

// The labels that plans use.
const (
	Unlabelled Label = iota
	Other
	Wave
	BlockedBy
	DependsOn
	Blocks
	Files
	FileEntry
	Acceptance
	Run
	Expected
	Status
	Tier
	Agent
)

var labels = index(map[Label]string{
	Wave:      "wave|ola|oleada|onda|vague|welle|волна|波次|ウェーブ|웨이브",
	BlockedBy: "blocked by|blocked-by|blockedby|bloqueado por|bloqueada por|bloqué par|bloquée par|blockiert von|blockiert durch|заблокировано|被阻塞|阻塞于",
	DependsOn: "depends on|depends|dependencies|dependency|deps|requires|prerequisites|prerequisite|depende de|dependências|dépend de|dépendances|" +
		"dependencias|" + //nolint:misspell // Spanish
		"abhängig von|hängt ab von|abhängigkeiten|зависит от|зависимости|依赖|依赖于|依賴|前置任务|依存|依存関係|의존|의존성",
	Blocks: "blocks|bloquea|bloqueia|bloque|blockiert|блокирует|阻塞|ブロック",
	Files: "files|file|file(s)|files to modify|files to create|files to change|files changed|files touched|affected files|owned files|archivos|archivo|ficheros|" +
		"arquivos|fichiers|fichier|dateien|datei|pliki|bestanden|файлы|файл|файли|文件|涉及文件|檔案|ファイル|対象ファイル|파일",
	FileEntry: "create|modify|test|tests|delete|update|edit|add|remove|rename|move|new|crear|modificar|criar|créer|modifier|erstellen|ändern|создать|изменить|创建|新建|修改|测试|删除|作成|変更|생성|수정",
	Acceptance: "acceptance|acceptance criteria|acceptance test|acceptance tests|acceptance commands|accept|ac|verify|verification|validation|validate|done when|" +
		"aceptación|criterios de aceptación|aceitação|critérios de aceitação|acceptation|critères d'acceptation|abnahme|akzeptanz|akzeptanzkriterien|verificación|" +
		"приёмка|приемка|критерии приёмки|критерии приемки|проверка|验收|验收标准|驗收|验证|受け入れ|受け入れ基準|受け入れ条件|検証|수용 기준|인수 기준|완료 기준|검증",
	Run:      "run|command|ejecutar|ejecuta|executar|exécuter|lancer|ausführen|запуск|запустить|выполнить|运行|执行|執行|実行|실행",
	Expected: "expected|expect|expected output|expected result|esperado|resultado esperado|attendu|erwartet|ожидается|ожидание|ожидаемо|预期|期望|預期|预期结果|预期输出|期待|期待値|期待結果|예상|기대",
	Status:   "status|estado|statut|статус|状态|ステータス|상태",
	Tier:     "tier",
	Agent:    "agent",
})

func index(names map[Label]string) map[string]Label {
	byName := map[string]Label{}
	for label, list := range names {
		for name := range strings.SplitSeq(list, "|") {
			byName[name] = label
		}
	}
	return byName
}

// maxLabel is the longest that a label can be, in bytes.
const maxLabel = 64

// LabelOf splits a line into its label and the rest. A heading or a bold line
// is a label without a colon. A bold name that is not known is Other.
func LabelOf(l markdown.Line) (Label, string) {
	if l.Kind != markdown.Prose && l.Kind != markdown.Item && l.Kind != markdown.Heading {
		return Unlabelled, ""
	}
	bold := strings.HasPrefix(l.Body, "**") || strings.HasPrefix(l.Body, "__")
	name, value, found := strings.Cut(l.Body, ":")
	if before, after, wide := strings.Cut(l.Body, "："); wide && len(before) < len(name) {
		name, value, found = before, after, true
	}
	if len(name) <= maxLabel && (found || bold || l.Kind == markdown.Heading) && !strings.Contains(name, "`") {
		name, _, _ = strings.Cut(name, " (")
		key := strings.ToLower(strings.TrimFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && r != ')' }))
		if label, ok := labels[key]; ok {
			return label, strings.TrimSpace(strings.TrimLeft(value, "*_"))
		}
	}
	if bold || l.Kind == markdown.Heading {
		return Other, ""
	}
	return Unlabelled, ""
}

var fieldSeparator = regexp.MustCompile(`\s*[|｜·]\s*|\s+(\*\*\pL[\pL ]*(?::\*\*|\*\*:))`)

// Fields splits a line that holds several labels, such as
// "**Blocks:** T5 | **Blocked by:** T1", into a line for each.
func Fields(l markdown.Line) []markdown.Line {
	if label, _ := LabelOf(l); label == Unlabelled || label == Run || label == Acceptance || strings.Count(l.Body, ":")+strings.Count(l.Body, "：") < 2 {
		return []markdown.Line{l}
	}
	var fields []markdown.Line
	for body := range strings.SplitSeq(fieldSeparator.ReplaceAllString(l.Body, "\n$1"), "\n") {
		l.Body = body
		fields = append(fields, l)
	}
	return fields
}

// Under returns the lines that belong to the label on lines[0]: a heading's
// section, an item's children, or what follows a paragraph up to the next
// label or step.
func Under(lines []markdown.Line) []markdown.Line {
	label := lines[0]
	for i, l := range lines[1:] {
		if endsLabel(label, l) {
			return lines[1 : i+1]
		}
	}
	return lines[1:]
}

func endsLabel(label, l markdown.Line) bool {
	switch {
	case l.Kind == markdown.Heading:
		return true
	case label.Kind == markdown.Heading || l.Kind != markdown.Prose && l.Kind != markdown.Item:
		return false
	case label.Kind == markdown.Item:
		return l.Level <= label.Level
	}
	next, _ := LabelOf(l)
	if l.Kind == markdown.Item {
		return l.Box.Present && next == Other
	}
	return next != Unlabelled && next != Run && next != Expected && next != FileEntry
}

var codeSpan = regexp.MustCompile("``\\s?(.+?)\\s?``|`([^`]+)`")

// spans returns the code spans of s.
func spans(s string) []string {
	var found []string
	for _, m := range codeSpan.FindAllStringSubmatch(s, -1) {
		found = append(found, strings.TrimSpace(m[1]+m[2]))
	}
	return found
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
