import { type ErrorInfo, toErrorInfo } from '../../../shared/errors.js';

/** Something read from the broker. Reads run one at a time, so a slow reply never replaces a newer one. */
export class Latest<Value> {
  value?: Value;
  error?: ErrorInfo;
  private isReading = false;
  private isStale = false;

  constructor(
    private readonly read: () => Promise<Value>,
    private readonly onChange: () => void,
  ) {}

  async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isReading) return;
    this.isReading = true;
    while (this.isStale) {
      this.isStale = false;
      try {
        this.value = await this.read();
        this.error = undefined;
      } catch (error) {
        this.error = toErrorInfo(error);
      }
      this.onChange();
    }
    this.isReading = false;
  }
}
