package dev.troupe.agent.model.http;

import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.Overflows;
import java.net.http.HttpHeaders;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds of error that a provider reports. An error's words outrank its status, because servers choose a status loosely. */
enum ErrorClassifier {
    NO_MONEY(Fault.ACCOUNT),
    BAD_KEY(Fault.ACCOUNT),
    BAD_PROXY(Fault.ACCOUNT),
    BAD_TARGET(Fault.ACCOUNT),
    NO_WORKSPACE(Fault.ACCOUNT),
    BAD_REGION(Fault.ACCOUNT),
    BAD_EFFORT(Fault.ACCOUNT),
    NO_TOOLS(Fault.ACCOUNT),
    TOO_LARGE(Fault.OVERFLOW),
    BAD_CALL(Fault.GARBLED),
    STALE_REASONING(Fault.STALE_REASONING),
    POLICY(Fault.REJECTED),
    CROWDED(Fault.PASSING),
    PASSING(Fault.PASSING),
    REJECTED(Fault.REJECTED);

    // The word "quota" alone decides nothing: Gemini uses it for a limit by the minute too.
    private static final Pattern MONEY = Pattern.compile("insufficient_quota|credit_balance_exhausted|billing_error"
            + "|spend_limit_(exceeded|reached)|credit balance is too low|specified (workspace )?api usage limits"
            + "|insufficient balance|quotaid\":\"[^\"]*perday");
    private static final Pattern THROTTLE = Pattern.compile(
            "rate[_ ]limit|throttl|slow_down|overloaded|too many requests" + "|too many tokens, please wait");
    private static final Pattern FILTER = Pattern.compile("invalid_prompt|cyber_policy|bio_policy|policy_violation"
            + "|flagged_input|content management policy|content filtering policy");
    private static final Pattern WORKSPACE = Pattern.compile("anthropic-workspace-id|not scoped to a workspace");
    private static final Pattern REGION =
            Pattern.compile("user location is not supported|unsupported_country_region_territory");
    private static final Pattern REASONING = Pattern.compile("bound to a different conversation"
            + "|invalid `?signature`? in `?thinking|thinking`? blocks.{0,80}cannot be modified"
            + "|invalid_encrypted_content");
    private static final Pattern EFFORT =
            Pattern.compile("(reasoning[._]|output_config\\.)effort|effort (parameter|level)");
    private static final Pattern KEY = Pattern.compile("authentication_error|permission_error|invalid_api_key"
            + "|api_key_invalid|api key (not valid|expired)|(incorrect|invalid|pass a valid) api key");
    private static final Pattern TARGET =
            Pattern.compile("model_not_found|deploymentnotfound|not_found_error|not a valid model"
                    + "|model not exist|invalid model|unexpected endpoint");
    private static final Pattern TOOLS = Pattern.compile(
            "does not support tools|--jinja|--enable-auto-tool-choice" + "|function tools with reasoning_effort");

    private static final Pattern CALL = Pattern.compile("failed to parse (input at pos|tool call)"
            + "|error parsing tool call|tool_use_failed|output that does not match the expected");

    final Fault fault;

    ErrorClassifier(Fault fault) {
        this.fault = fault;
    }

    /**
     * @param status 200 for an error inside a stream
     * @param error the whole error, in lower case
     */
    static ErrorClassifier of(int status, HttpHeaders headers, String error) {
        ErrorClassifier verdict = byWords(status, error);
        if (verdict == null) {
            verdict = byStatus(status, headers, error);
        }
        String retry = headers.firstValue("x-should-retry").orElse("");
        if (verdict == REJECTED && retry.equals("true")) {
            return PASSING;
        }
        return verdict == PASSING && retry.equals("false") ? REJECTED : verdict;
    }

    private static @Nullable ErrorClassifier byWords(int status, String error) {
        // These errors quote the model, so no other word in them counts.
        if (CALL.matcher(error).find()) {
            return BAD_CALL;
        }
        if (Overflows.isShared(error)) {
            return CROWDED;
        }
        if (MONEY.matcher(error).find()) {
            return NO_MONEY;
        }
        // This one request is above the allowance for a minute, so waiting never helps, and shrinking does.
        if (error.contains("request too large for")) {
            return TOO_LARGE;
        }
        if (status == 429 || THROTTLE.matcher(error).find()) {
            return PASSING;
        }
        if (Overflows.isStatedIn(error)) {
            return TOO_LARGE;
        }
        if (FILTER.matcher(error).find()) {
            return POLICY;
        }
        if (error.contains("items are not persisted")) {
            return REJECTED;
        }
        if (WORKSPACE.matcher(error).find()) {
            return NO_WORKSPACE;
        }
        if (REGION.matcher(error).find()) {
            return BAD_REGION;
        }
        if (REASONING.matcher(error).find()) {
            return STALE_REASONING;
        }
        if (TOOLS.matcher(error).find()) {
            return NO_TOOLS;
        }
        if (EFFORT.matcher(error).find()) {
            return BAD_EFFORT;
        }
        if (KEY.matcher(error).find()) {
            return BAD_KEY;
        }
        return TARGET.matcher(error).find() ? BAD_TARGET : null;
    }

    private static ErrorClassifier byStatus(int status, HttpHeaders headers, String error) {
        return switch (status) {
            case 200 -> error.contains("invalid_request_error") ? REJECTED : PASSING;
            // Cerebras reports an overflow with no body at all.
            case 400 -> error.isEmpty() ? TOO_LARGE : REJECTED;
            case 401, 403 -> BAD_KEY;
            case 402 -> headers.firstValue("retry-after").isPresent() ? PASSING : NO_MONEY;
            // Redirects are not followed, since the key would travel with them.
            case 301, 302, 303, 307, 308, 404, 405, 410 -> BAD_TARGET;
            case 407 -> BAD_PROXY;
            case 408, 409, 425 -> PASSING;
            case 413 -> TOO_LARGE;
            default -> status >= 500 ? PASSING : REJECTED;
        };
    }
}
