import { a } from '#contracts';
console.log(a);
