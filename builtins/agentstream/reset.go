package agentstream

import (
	"regexp"
	"strings"
	"time"
)

// Codex and Gemini CLI give the end of a limit only in their error's text.
var (
	statedTime  = regexp.MustCompile(`(?:([A-Z][a-z]{2} \d\d?)(?:st|nd|rd|th)?(, \d{4}) )?(\d\d?:\d\d [AP]M)`)
	statedDelay = regexp.MustCompile(`(?:after|in) ((?:[\d.]+ ?(?:days?|hours?|minutes?|seconds?|h|ms|m|s)(?:,? (?:and )?)?)+)\b`)
	delayPart   = regexp.MustCompile(`([\d.]+) ?(ms|[dhms])`)
)

// statedReset returns the wait that a message names, or 0. A time of day is in
// now's zone, and today unless it has a date.
func statedReset(message string, now time.Time) time.Duration {
	if m := statedTime.FindStringSubmatch(message); m != nil {
		day := m[1] + m[2]
		if day == "" {
			day = now.Format("Jan 2, 2006")
		}
		if at, err := time.ParseInLocation("Jan 2, 2006 3:04 PM", day+" "+m[3], now.Location()); err == nil {
			return max(at.Add(time.Minute).Sub(now), 0) // the seconds were cut off
		}
	}
	var delay time.Duration
	for _, part := range delayPart.FindAllStringSubmatch(statedDelay.FindString(strings.ToLower(message)), -1) {
		length, _ := time.ParseDuration(part[1] + strings.Replace(part[2], "d", "h", 1))
		if part[2] == "d" {
			length *= 24
		}
		delay += length
	}
	return max(delay, 0)
}

func untilEpoch(seconds int64, now time.Time) time.Duration {
	return max(time.Unix(seconds, 0).Sub(now), 0)
}
